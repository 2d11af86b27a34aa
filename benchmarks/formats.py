"""The same posts written in each format, with as much else in a record as the real ones carry."""

import csv
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from html import escape
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import polars as pl

from udfs.posts import native
from udfs.posts.post import Post

Json = dict[str, Any]

_PICTURE = "https://images.example.com/profile_images/1142525400028975104/Wokj3taW_normal.jpg"
_TWITTER_DATE = "%a %b %d %H:%M:%S +0000 %Y"


def write(name: str, posts: pl.DataFrame, path: Path) -> None:
    """`posts` holds no notices."""
    if name == "native":
        path.write_bytes(b"\n".join(native.lines(posts)))
    else:
        _WRITERS[name]((Post(**row) for row in posts.iter_rows(named=True)), path)


def _unused(count: int) -> Json:
    """Fields that no reader wants, at about 45 bytes each."""
    values = (None, False, 1234, "C0DEED", _PICTURE, {"indices": [12, 34]})
    return {f"unused_field_{n}": values[n % len(values)] for n in range(count)}


_FEW, _SOME, _MANY = _unused(6), _unused(20), _unused(30)


def _at(time: int | None) -> datetime:
    return datetime.fromtimestamp((time or 0) / 1000, UTC)


def _text(post: Post) -> str:
    return escape(post.text or "", quote=False)


def _shown_text(post: Post) -> str:
    return _text(post) if post.repost_of is None else f"RT @someone: {_text(post)}"


def twitter_v1(post: Post) -> Json:
    user = {"id_str": post.author, "screen_name": post.handle, "followers_count": post.followers}
    tweet = {
        "created_at": _at(post.time).strftime(_TWITTER_DATE),
        "id_str": post.id,
        "text": _shown_text(post)[:140],
        "user": user | _MANY,
        "lang": post.lang,
        "timestamp_ms": str(post.time),
        **_SOME,
    }
    whole = {"extended_tweet": {"full_text": _text(post)}}
    if post.repost_of is None:
        return tweet | whole
    return tweet | {"retweeted_status": tweet | whole | {"id_str": post.repost_of}}


def twitter_v2(post: Post) -> Json:
    reposted = [{"type": "retweeted", "id": post.repost_of, "text": _text(post), **_SOME}]
    return {
        "id": post.id,
        "author_id": post.author,
        "created_at": _at(post.time),
        "text": _shown_text(post),
        "lang": post.lang,
        "referenced_tweets": None if post.repost_of is None else reposted,
        "author": {"id": post.author, "username": post.handle, **_SOME},
        **_MANY,
    }


def _v2_pages(posts: Iterable[Post]) -> Iterator[Json]:
    tweets = map(twitter_v2, posts)
    while page := list(islice(tweets, 100)):
        yield {"data": page, "includes": {"users": [tweet.pop("author") for tweet in page]}}


def bluesky(post: Post) -> Json:
    """Jetstream gives no text with a repost, so each is written as a post."""
    record = {"createdAt": _at(post.time), "text": post.text, "langs": [post.lang or ""], **_FEW}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": post.id}
    time_us = 1000 * (post.time or 0)
    return {"did": post.author, "time_us": time_us, "commit": commit | {"record": record}}


def mastodon(post: Post) -> Json:
    link = '<a href="https://example.com/tags/{0}" class="hashtag" rel="tag">#<span>{0}</span></a>'
    words = (link.format(w[1:]) if w[:1] == "#" else w for w in _text(post).split(" "))
    status = {
        "id": post.id,
        "created_at": _at(post.time),
        "visibility": "public",
        "language": post.lang,
        "content": f"<p>{' '.join(words)}</p>".replace("\n", "<br />"),
        "account": {"id": post.author, "acct": post.handle, **_MANY},
        **_SOME,
    }
    if post.repost_of is None:
        return status
    return status | {"content": "", "reblog": status | {"id": post.repost_of}}


def snscrape(post: Post) -> Json:
    original = {"id": post.repost_of, "rawContent": _text(post)}
    return {
        "id": post.id,
        "date": _at(post.time),
        "rawContent": _shown_text(post),
        "lang": post.lang,
        "user": {"id": post.author, "username": post.handle or post.author, **_SOME},
        "retweetedTweet": None if post.repost_of is None else original,
        **_MANY,
    }


def twint(post: Post) -> Json:
    return {
        "id": post.id,
        "date": f"{_at(post.time):%Y-%m-%d}",
        "time": f"{_at(post.time):%H:%M:%S}",
        "timezone": "+0000",
        "user_id": post.author,
        "username": post.handle,
        "tweet": _shown_text(post),
        "language": post.lang,
        **_SOME,
    }


def _row(post: Post) -> Json:
    return {
        "id": post.id,
        "created_at": _at(post.time),
        "user_id": post.author,
        "screen_name": post.handle,
        "text": _shown_text(post),
        "lang": post.lang,
    }


def _spreadsheet_row(post: Post) -> Json:
    return _row(post) | {"id": "8.01E+17", "created_at": f"{_at(post.time):%d/%m/%Y %H:%M:%S}"}


Writer = Callable[[Iterable[Post], Path], object]


def _lines(record: Callable[[Post], Json]) -> Writer:
    return lambda posts, path: _write_lines(map(record, posts), path)


def _write_lines(records: Iterable[Json], path: Path) -> None:
    with path.open("wb") as file:
        file.writelines(msgspec.json.encode(record) + b"\n" for record in records)


def _table(row: Callable[[Post], Json], separator: str) -> Writer:
    def write_table(posts: Iterable[Post], path: Path) -> None:
        with path.open("w", encoding="utf-8", newline="") as file:
            table = csv.DictWriter(file, row(Post()), delimiter=separator)
            table.writeheader()
            table.writerows(map(row, posts))

    return write_table


_WRITERS: dict[str, Writer] = {
    "Twitter v1.1": _lines(twitter_v1),
    "Twitter v2, flat": _lines(twitter_v2),
    "Twitter v2, pages": lambda posts, path: _write_lines(_v2_pages(posts), path),
    "Bluesky": _lines(bluesky),
    "Mastodon": _lines(mastodon),
    "Mastodon, array": lambda posts, path: path.write_bytes(
        msgspec.json.encode([mastodon(post) for post in posts])
    ),
    "snscrape": _lines(snscrape),
    "twint, JSON": _lines(twint),
    "twint, TSV": _table(twint, "\t"),
    "CSV": _table(_row, ","),
    "CSV, spreadsheet": _table(_spreadsheet_row, ";"),
    "Parquet": lambda posts, path: pl.from_dicts(
        map(_row, posts), infer_schema_length=None
    ).write_parquet(path),
}
FORMATS = ("native", *_WRITERS)
