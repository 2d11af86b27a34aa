"""Groundswell's own JSON record: a post, or a notice about one."""

from collections.abc import Sequence
from typing import Any, Literal, Self

import msgspec
import polars as pl
from msgspec import Struct

from udfs.places.locator import Geo, Locator, Name
from udfs.places.tree import WORLD
from udfs.posts.post import BadRecord, Id, Post, Stamp, is_bare, is_public
from udfs.posts.record import POSTS, Kind
from udfs.posts.text import language, topic_lines
from udfs.posts.times import LEAST_MS, MOST_MS, epoch_ms

NoticeType = Literal["delete", "takedown", "bot", "not_bot", "clear", "heartbeat"]

_NEEDED_BY_NOTICE = {
    "delete": ("tweet_id",),
    "takedown": ("user_id",),
    "bot": ("user_id", "timestamp"),
    "not_bot": ("user_id", "timestamp"),
    "clear": ("topic", "timestamp"),
    "heartbeat": ("timestamp",),
}


class Account(Struct, omit_defaults=True, gc=False):
    created_at: Stamp | None = None
    followers: int | None = None
    following: int | None = None
    has_bio: bool | None = None
    has_avatar: bool | None = None
    bot: bool | None = None
    location: str | None = None
    age_group: Name | None = None


_UNKNOWN_ACCOUNT = Account()


class NativePost(Struct, omit_defaults=True, gc=False):
    tweet_id: Id
    user_id: Id
    timestamp: Stamp
    text: str | None = None
    topics: list[str] | None = None
    lang: Name | None = None
    handle: str | None = None
    geo: Geo | None = None
    account: Account | None = None
    visibility: str | None = "public"
    repost_of: Id | None = None
    sensitive: bool | None = False
    type: Literal["post"] = "post"

    def read(self, locator: Locator) -> Self | None:
        """Itself, made ready for `columns`."""
        if self.visibility != "public" and not is_public(self.visibility):
            return None
        if type(self.timestamp) is not int or not LEAST_MS <= self.timestamp < MOST_MS:
            self.timestamp = epoch_ms(self.timestamp)
        if self.topics:
            self.topics = [topic_lines(self.topics) or ""]
        elif self.text is None and self.topics is None and self.repost_of is None:
            raise BadRecord("a post needs `text` or `topics`")
        return self


class Notice(Struct, omit_defaults=True, gc=False):
    type: NoticeType
    timestamp: Stamp | None = None
    tweet_id: Id | None = None
    user_id: Id | None = None
    topic: str | None = None

    def read(self, locator: Locator) -> Post:
        for field in _NEEDED_BY_NOTICE[self.type]:
            if getattr(self, field) in (None, ""):
                raise BadRecord(f"a {self.type} notice needs `{field}`")
        return Post(
            kind=Kind[self.type.upper()].value,
            time=None if self.timestamp is None else epoch_ms(self.timestamp),
            id=None if self.tweet_id is None else str(self.tweet_id),
            author=None if self.user_id is None else str(self.user_id),
            text=self.topic,
        )


def columns(posts: list[NativePost], locator: Locator) -> dict[str, Sequence[object]]:
    """The columns of `POSTS`. This is the job's hot path."""
    accounts = [post.account or _UNKNOWN_ACCOUNT for post in posts]
    place = locator.place
    return {
        "kind": [Kind.POST.value] * len(posts),
        "time": [post.timestamp for post in posts],
        "id": [f"{post.tweet_id}" for post in posts],
        "author": [f"{post.user_id}" for post in posts],
        "handle": [post.handle for post in posts],
        "text": [post.text or "" for post in posts],
        "topics": [(post.topics[0] or None) if post.topics else None for post in posts],
        "lang": [language(post.lang) for post in posts],
        "place": [place(p.geo, a.location) for p, a in zip(posts, accounts, strict=True)],
        "repost_of": [None if post.repost_of is None else f"{post.repost_of}" for post in posts],
        "sensitive": [post.sensitive or False for post in posts],
        "account_created": [account.created_at for account in accounts],
        "followers": [account.followers for account in accounts],
        "following": [account.following for account in accounts],
        "bare_profile": [
            False if a.has_bio else is_bare(a.has_bio, a.has_avatar) for a in accounts
        ],
        "bot": [account.bot for account in accounts],
        "age_group": [account.age_group for account in accounts],
    }


def lines(posts: pl.DataFrame) -> list[bytes]:
    """Rows of `POSTS` as native records, with no line ends. Parsing them gives the rows back."""
    encode = msgspec.json.Encoder().encode
    rows = posts.select(POSTS.names()).iter_rows(named=True)
    return [encode(_notice(row) if row["kind"] else _post(Post(**row))) for row in rows]


def _post(post: Post) -> NativePost:
    has_profile = None if post.bare_profile is None else not post.bare_profile
    account = Account(
        created_at=post.account_created,
        followers=post.followers,
        following=post.following,
        has_bio=has_profile,
        has_avatar=False if post.bare_profile else None,
        bot=post.bot,
        age_group=post.age_group,
    )
    return NativePost(
        tweet_id=post.id or "",
        user_id=post.author or "",
        timestamp=post.time or 0,
        text=post.text or "",
        topics=post.topics.split("\n") if post.topics else None,
        lang=post.lang,
        handle=post.handle,
        geo=None if post.place == WORLD else Geo(woeid=post.place),
        account=None if account == _UNKNOWN_ACCOUNT else account,
        repost_of=post.repost_of,
        sensitive=post.sensitive,
    )


def _notice(row: dict[str, Any]) -> Notice:
    kind: Any = Kind(row["kind"]).name.lower()
    return Notice(kind, row["time"], row["id"], row["author"], row["text"])
