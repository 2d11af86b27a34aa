"""Real exports, each checked against a plain reading with the standard library."""

import csv
import html
import json
import re
from datetime import UTC, datetime

import pytest
from xopen import xopen

from udfs.posts.record import Kind


def records(path):
    with xopen(path, encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.rstrip().endswith(("}", "]"))]


def rows(path, encoding="utf-8", delimiter=","):
    with xopen(path, encoding=encoding, newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def seconds(written, form=None):
    moment = datetime.strptime(written, form) if form else datetime.fromisoformat(written)  # noqa: DTZ007
    return int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())


def v1(path):
    for tweet in (t for record in records(path) for t in record.get("statuses", [record])):
        if "user" in tweet:
            shown = tweet.get("retweeted_status", tweet)
            text = shown.get("extended_tweet", shown).get("full_text") or shown["text"]
            yield (
                seconds(tweet["created_at"], "%a %b %d %H:%M:%S %z %Y"),
                tweet["user"]["id_str"],
                text,
            )


def v2(path):
    for page in records(path):
        included = {tweet["id"]: tweet for tweet in page.get("includes", {}).get("tweets", [])}
        tweets = page.get("data", page)
        for tweet in tweets if isinstance(tweets, list) else [tweets]:
            reposted = [t for t in tweet.get("referenced_tweets", []) if t["type"] == "retweeted"]
            shown = included.get(reposted[0]["id"], reposted[0]) if reposted else tweet
            yield seconds(tweet["created_at"]), tweet["author_id"], shown.get("text", tweet["text"])


def bluesky(path):
    for event in records(path):
        record = event.get("commit", {}).get("record", {})
        if record.get("$type") in ("app.bsky.feed.post", "app.bsky.feed.repost"):
            yield event["time_us"] // 10**6, event["did"], record.get("text", "")


def mastodon(path):
    for status in (s for r in records(path) for s in (r if isinstance(r, list) else [r])):
        text = status["spoiler_text"] + re.sub("<[^>]*>", "", status["content"])
        yield seconds(status["created_at"]), status["account"]["id"], text


def snscrape(path):
    return [(seconds(t["date"]), str(t["user"]["id"]), t["content"]) for t in records(path)]


def twint(path):
    for row in rows(path, delimiter="\t"):
        yield seconds(f"{row['date']}T{row['time']}{row['timezone']}"), row["user_id"], row["tweet"]


def table(time, author, text, form=None, **options):
    return lambda path: [
        (seconds(r[time], form), r[author], r[text]) for r in rows(path, **options)
    ]


PLAIN_READINGS = {
    "formats/twitter-v1/*": v1,
    "sample-stream/29*": v1,
    "pheme/german*": v1,
    "formats/twitter-v2/*": v2,
    "formats/bluesky/*": bluesky,
    "formats/mastodon/*": mastodon,
    "formats/exports/snscrape*": snscrape,
    "formats/exports/twint*": twint,
    "formats/exports/airline*": table("tweet_created", "name", "text", "%Y-%m-%d %H:%M:%S %z"),
    "formats/exports/kaggle*": table(
        "created", "screenName", "text", "%d-%m-%Y %H:%M", encoding="cp1252"
    ),
    "campaigns/*": table("publish_date", "author_id", "content"),
    "football/swansea*": table("created_at", "user", "text"),
}


def words(text):
    """What must survive: all but spacing, and the prefix of a repost."""
    plain = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return "".join(re.sub(r"^(RT @[\w.@-]+: ?)+", "", plain, flags=re.ASCII).split())


@pytest.mark.parametrize("pattern", PLAIN_READINGS)
def test_count_times_authors_and_text(read, data, pattern):
    paths = sorted(data.glob(pattern))
    assert paths
    for path in paths:
        posts, report = read(path)
        found = posts.filter(kind=Kind.POST).select("time", "author", "text").rows()
        assert report.bad == ("with_error" in path.name)
        for (ms, author, text), plain in zip(found, PLAIN_READINGS[pattern](path), strict=True):
            assert (ms // 1000, author) == plain[:2]
            is_escaped_by_r = "<U+" in plain[2] or "<ed>" in plain[2]
            assert is_escaped_by_r or "".join(text.split()) == words(plain[2])
