import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from jobs.simulator.stream import Plan, Simulation
from udfs.posts import native
from udfs.posts.record import POSTS, Kind

NOON = 1_710_504_000_000
POST = {"tweet_id": "1", "user_id": "u", "timestamp": "2024-03-15T12:00:00Z", "text": "hello"}
WHOLE = POST | {
    "tweet_id": 7,
    "topics": ["#Final", "half\ntime"],
    "lang": "pt-BR",
    "handle": "ann",
    "geo": {"country": "US", "city": "San Francisco"},
    "account": {"created_at": 1_600_000_000, "followers": 3, "following": 4, "bot": True}
    | {"has_bio": False, "has_avatar": False, "age_group": "18-24"},
    "repost_of": 6,
    "sensitive": True,
}
NOTICES = [
    {"type": "delete", "tweet_id": "1", "user_id": "u"},
    {"type": "takedown", "user_id": "u", "timestamp": NOON},
    {"type": "heartbeat", "timestamp": NOON},
    {"type": "bot", "user_id": "u", "timestamp": NOON},
    {"type": "not_bot", "user_id": "u", "timestamp": NOON},
    {"type": "clear", "topic": "#Final", "timestamp": NOON},
]


def test_every_field(one):
    assert list(one(WHOLE).values()) == [
        *(Kind.POST, NOON, "7", "u", "ann", "hello", "#Final\nhalf time", "pt", 2487956, "6", True),
        *(1_600_000_000_000, 3, 4, True, True, "18-24", 0),
    ]


def test_unknown_facts_stay_unknown(one):
    post = one(POST | {"account": {"followers": -1, "following": 10**30, "created_at": "soon"}})
    facts = ("followers", "following", "account_created", "bare_profile", "bot", "lang")
    assert [post[fact] for fact in facts] == [None] * 6


def test_notices(parse):
    assert parse(*NOTICES).posts["kind"].to_list() == [1, 2, 3, 4, 5, 6]


def test_rows_are_written_back_without_loss(parse):
    simulated = pl.concat(Simulation(Plan(rate=5, seconds=120)).frames())
    for posts in (simulated, parse(WHOLE, *NOTICES, POST).posts.drop("line")):
        again = parse(*native.lines(posts)).posts.drop("line")
        assert again.schema == POSTS
        assert_frame_equal(again, posts)


@pytest.mark.parametrize("visibility", ["private", "unlisted", "direct", "followers", ""])
def test_only_public_posts_are_read(parse, visibility):
    posts, rejects, skipped = parse(POST | {"visibility": visibility})
    assert (len(posts), rejects, skipped) == (0, [], 1)


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (b'{"tweet_id": "1", ', "not valid JSON"),
        (b"42", "not a JSON object"),
        (b'{"tweet_id":"1","user_id":"u","timestamp":1710504000,"text":"\xff"}', "UTF-8"),
        (b"[" * 100_000, "nested too deeply"),
        (b" " * (16 << 20) + b"{}", "input.max_record_bytes"),
        ([{}] * 50_001, "a list of over"),
        ({"text": "a", "time": NOON, "user": "{" + "'\\" * 20_000}, "the account is empty"),
        ({"colour": "red"}, "no column for the text"),
        ({"tweet_id": "1", "topics": ["a"], "timestamp": NOON}, "`user_id`"),
        (POST | {"timestamp": "2099-01-01T00:00:00Z"}, "in the future"),
        (POST | {"timestamp": 0}, "before 1980"),
        (POST | {"timestamp": "yesterday"}, "'yesterday' is not a time"),
        (POST | {"user_id": ""}, "the account is empty"),
        (POST | {"tweet_id": "x" * 600}, "the id is over"),
        (POST | {"text": None}, "needs `text` or `topics`"),
        (POST | {"text": "x" * 25_001}, "input.max_text_length"),
        (POST | {"topics": ["a"] * 101}, "input.max_topics"),
        (POST | {"geo": "Paris"}, "$.geo"),
        ({"type": "bot", "timestamp": NOON}, "needs `user_id`"),
        ({"type": "heartbeat", "timestamp": "2099-01-01"}, "in the future"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_named_and_the_rest_go_on(parse, record, cause):
    posts, [(line, why)], _ = parse(POST, record, b"\n", POST)
    assert posts["line"].to_list() == [0, 3]
    assert line == 1
    assert cause in why


def test_half_an_emoji_and_nan_do_not_cost_the_post(one):
    post = one(POST | {"text": 'NaN "NaN" 😀 \ud83d', "account": {"followers": float("nan")}})
    assert (post["text"], post["followers"]) == ('NaN "NaN" 😀 \ufffd', None)


def test_only_records_that_may_move_time_have_a_stamp(parser):
    future = POST | {"timestamp": "2099-01-01"}
    stamps = [parser.stamp(json.dumps(record).encode()) for record in (POST, future, {}, *NOTICES)]
    assert stamps == [NOON, None, None, None, None, NOON, NOON, NOON, NOON]
