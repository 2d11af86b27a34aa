import json
import os
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs.posts.record import POSTS, Kind

NOON = 1_710_504_000_000
ISO = "2024-03-15T12:00:00.000Z"

TWEET = {
    "created_at": "Fri Mar 15 12:00:00 +0000 2024",
    "id_str": "10",
    "text": "Fish &amp; chi…",
    "extended_tweet": {"full_text": "Fish &amp; chips &amp;lt;3"},
    "user": {"id_str": "5", "screen_name": "ann", "location": "NYC", "followers_count": 9},
    "lang": "in",
}
LONDON = {"place_type": "city", "name": "Camden", "country_code": "GB"}
BOX = {"coordinates": [[[-0.2, 51.5], [-0.2, 51.6], [-0.1, 51.6], [-0.1, 51.5]]]}
TWEET_V2 = {"id": "11", "author_id": "5", "created_at": ISO, "text": "RT @bob: Fish &amp; ch…"}
PAGE = {
    "data": [
        TWEET_V2
        | {"referenced_tweets": [{"type": "retweeted", "id": "10"}], "geo": {"place_id": "p"}}
    ],
    "includes": {
        "users": [{"id": "5", "username": "ann", "public_metrics": {"followers_count": 9}}],
        "tweets": [{"id": "10", "text": "Fish…", "note_tweet": {"text": "Fish &amp; chips"}}],
        "places": [LONDON | {"id": "p", "geo": {"bbox": [-0.2, 51.5, -0.1, 51.6]}}],
    },
}
STATUS = {
    "id": "20",
    "created_at": ISO,
    "visibility": "public",
    "content": '<p>a &lt;b&gt;<br />c</p><p><a href="/tags/x">#<span>Tide</span></a></p>',
    "account": {
        "id": "5",
        "acct": "ann@example.com",
        "bot": True,
        "note": "",
        "avatar": "missing.png",
    },
    "tags": [{"name": "tide"}, {"name": "moon"}],
}
SCRAPED = {"id": 30, "date": ISO, "content": "a &amp; b", "user": {"id": 5, "username": "ann"}}
TWINT = {"id": 40, "date": "2024-03-15", "time": "19:00:00", "timezone": "+0700"} | {
    "user_id": 5,
    "username": "ann",
    "tweet": "hi",
    "place": {"type": "Point", "coordinates": [51.5, -0.12]},
}
NATIVE = {
    "tweet_id": "1",
    "user_id": "u",
    "timestamp": NOON,
    "text": "a",
    "geo": {"lat": 1, "lon": 2},
}


def event(operation="create", collection="post", **record):
    commit = {"operation": operation, "collection": f"app.bsky.feed.{collection}", "rkey": "k"}
    return {"did": "did:x", "time_us": NOON * 1000, "commit": commit | {"record": record}}


def account(**state):
    return {"did": "did:x", "time_us": NOON * 1000, "kind": "account", "account": state}


URI = "at://did:x/app.bsky.feed.post/k"
TAGS = [{"features": [{"tag": "tide"}, {"tag": "moon"}, {"uri": "https://example.com"}]}]
CASES = {
    "long tweet": (
        TWEET,
        {"id": "10", "author": "5", "handle": "ann", "text": "Fish & chips &lt;3", "time": NOON}
        | {"lang": "id", "place": 2459115, "followers": 9, "repost_of": None},
    ),
    "retweet": (
        TWEET | {"id_str": "12", "text": "RT @bob: Fi…", "retweeted_status": TWEET},
        {"id": "12", "repost_of": "10", "text": "Fish & chips &lt;3"},
    ),
    "quote": (
        TWEET | {"extended_tweet": None, "text": "Look", "quoted_status": TWEET},
        {"text": "Look", "repost_of": None},
    ),
    "typed repost": (
        TWEET | {"extended_tweet": None, "text": "RT @a: RT @b: Look"},
        {"text": "Look", "repost_of": ""},
    ),
    "tagged place": (TWEET | {"place": LONDON | {"bounding_box": BOX}}, {"place": 44418}),
    "point": (TWEET | {"coordinates": {"coordinates": [2.35, 48.86]}}, {"place": 615702}),
    "search reply": ({"statuses": [TWEET], "search_metadata": {}}, {"id": "10"}),
    "delete": (
        {"delete": {"status": {"id": 10, "user_id": 5}, "timestamp_ms": str(NOON)}},
        {"kind": Kind.DELETE, "id": "10", "author": "5", "time": None},
    ),
    "v2 page": (
        PAGE,
        {"id": "11", "handle": "ann", "text": "Fish & chips", "repost_of": "10", "time": NOON}
        | {"place": 44418, "followers": 9},
    ),
    "v2 stream": (PAGE | {"data": PAGE["data"][0]}, {"text": "Fish & chips"}),
    "v2 flat": (TWEET_V2 | {"author": {"username": "ann"}}, {"handle": "ann", "repost_of": ""}),
    "Bluesky post": (
        event(text="#tide", langs=["en-GB"], facets=TAGS, createdAt="2099-01-01T00:00:00Z"),
        {"id": URI, "author": "did:x", "time": NOON, "lang": "en", "topics": "#moon"},
    ),
    "Bluesky label": (event(text="a", labels={"values": [{"val": "nudity"}]}), {"sensitive": True}),
    "Bluesky repost": (event(collection="repost", subject={"uri": URI}), {"repost_of": URI}),
    "Bluesky delete": (event("delete"), {"kind": Kind.DELETE, "id": URI}),
    "Bluesky take-down": (account(active=False), {"kind": Kind.TAKEDOWN, "author": "did:x"}),
    "Jetstream 2": (
        {"payload": {"did": "did:x", "time": ISO} | event(text="a")["commit"]},
        {"id": URI, "time": NOON, "text": "a"},
    ),
    "status": (
        STATUS,
        {"text": "a <b>\nc\n\n#Tide", "topics": "#moon", "bot": True, "bare_profile": True}
        | {"handle": "ann@example.com", "sensitive": False, "time": NOON},
    ),
    "content warning": (
        STATUS | {"spoiler_text": "Finale", "content": "<p>a</p>"},
        {"text": "Finale\n\na", "sensitive": True},
    ),
    "boost": (
        STATUS | {"id": "21", "content": "", "reblog": STATUS},
        {"id": "21", "repost_of": "20", "text": "a <b>\nc\n\n#Tide"},
    ),
    "streamed status": ({"event": "update", "payload": json.dumps(STATUS)}, {"id": "20"}),
    "streamed delete": ({"event": "delete", "payload": "20"}, {"kind": Kind.DELETE, "id": "20"}),
    "snscrape": (SCRAPED, {"id": "30", "author": "5", "text": "a & b", "time": NOON}),
    "twint": (TWINT, {"id": "40", "author": "5", "handle": "ann", "time": NOON, "place": 44418}),
    "plain object": ({"Text": "a", "user": "ann", "time": NOON}, {"author": "ann", "time": NOON}),
    "nested object": (
        {
            "posts": [
                {"uri": URI, "author": {"did": "d"}, "record": {"text": "a", "createdAt": ISO}}
            ]
        },
        {"id": URI, "author": "d", "text": "a", "time": NOON},
    ),
    "plain user object": (
        {"created_at": ISO, "body": "a", "user": {"name": "ann"}},
        {"author": "ann", "text": "a"},
    ),
    "native": (NATIVE, {"id": "1"}),
}
RECORDS = [record for record, _ in CASES.values()]


@pytest.mark.parametrize("case", CASES)
def test_each_format(one, case):
    record, expected = CASES[case]
    post = one(record)
    assert {field: post[field] for field in expected} == expected


@pytest.mark.parametrize(
    "record",
    [
        {"limit": {"track": 6}},
        {"meta": {"result_count": 0}},
        {"statuses": [], "search_metadata": {}},
        TWEET | {"user": {"id_str": "5", "protected": True}},
        event(collection="like"),
        event("update", text="edited"),
        account(active=True),
        account(active=False, status="throttled"),
        STATUS | {"visibility": "unlisted"},
        STATUS | {"reblog": STATUS | {"visibility": "private"}},
        {"event": "status.update", "payload": json.dumps(STATUS)},
        {"text": "a", "user": "ann", "time": NOON, "visibility": "direct"},
    ],
)
def test_what_has_nothing_to_count_is_skipped(parse, record):
    posts, rejects, skipped = parse(record)
    assert (len(posts), rejects, skipped) == (0, [], 1)


def test_a_bad_tweet_does_not_cost_its_page(parse):
    posts, [(_, cause)], _ = parse({"data": [TWEET_V2, {"id": "2", "text": "no author"}]})
    assert len(posts) == 1
    assert "tweet.fields" in cause


@given(st.lists(st.sampled_from(RECORDS)))
def test_a_record_is_read_the_same_beside_any_others(parse, one, records):
    alone = [one(record) | {"line": line} for line, record in enumerate(records)]
    assert parse(*records).posts.to_dicts() == alone


ODD = [None, True, -1, 10**30, 1e308, "", "x" * 600, "\0", "²", "1e999", [], {}, [None], [[]], [{}]]


def mutated(value, chance):
    """The value with one part of it dropped, or swapped for something odd."""
    if not value or not isinstance(value, dict | list) or chance.random() < 0.1:
        return chance.choice(ODD + RECORDS[:3])
    copy = value.copy()
    key = chance.choice(list(value)) if isinstance(value, dict) else chance.randrange(len(value))
    if chance.random() < 0.2:
        del copy[key]
    else:
        copy[key] = mutated(value[key], chance)
    return copy


def test_fuzzed_records_never_crash_the_parser(parse):
    chance = random.Random(0)
    for _ in range(int(os.environ.get("GROUNDSWELL_FUZZ_ROUNDS", 10))):
        records = [mutated(chance.choice(RECORDS), chance) for _ in range(400)]
        lines = [bytearray(json.dumps(record).encode()) for record in records]
        for line in lines[::4]:
            line[chance.randrange(len(line))] = chance.randrange(256)
        posts, rejects, _ = parse(*map(bytes, lines))
        assert posts.drop("line").schema == POSTS
        assert all(cause for _, cause in rejects)
        needed = posts.filter(kind=Kind.POST).select("time", "id", "author", "text", "sensitive")
        assert needed.null_count().sum_horizontal().item() == 0
