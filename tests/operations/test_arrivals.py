import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from jobs.kafka.arrivals import admit
from jobs.kafka.pacemaker import Pacemaker
from jobs.kafka.settings import KafkaSettings
from jobs.metrics import Counter
from udfs.places.settings import PlaceSettings
from udfs.posts.parser import Parser
from udfs.posts.settings import InputSettings

NOON = 1_772_452_800
PARSER = Parser(InputSettings(), PlaceSettings())


def arrive(*records):
    lines = [json.dumps(record).encode() for record in records]
    return admit(PARSER, lines, pl.repeat(NOON // 10, len(lines), eager=True), grace_seconds=300)


@pytest.mark.parametrize(
    ("seconds", "kind"),
    [(0, None), (-300, None), (300, None), (-301, Counter.LATE_POSTS), (301, Counter.FUTURE_POSTS)],
)
def test_a_post_counts_in_the_tick_it_arrives_in_or_is_refused(seconds, kind):
    post = {"tweet_id": 1, "user_id": 1, "timestamp": NOON + seconds, "text": "fog"}
    records, refusals = arrive(post)
    assert [refusal.kind for refusal in refusals] == ([kind] if kind else [])
    assert records["tick"].to_list() == ([] if kind else [NOON // 10])


def test_notices_are_never_late_and_a_bad_line_is_named():
    old = {"type": "delete", "tweet_id": 1, "timestamp": NOON - 3600}
    records, [refusal] = arrive(old, 7, {"type": "delete", "tweet_id": 2})
    assert records.select("id", "tick").rows() == [("1", NOON // 10), ("2", NOON // 10)]
    assert refusal == (1, Counter.REJECTS, "not a JSON object")


def test_time_follows_the_clock_only_after_a_prompt_post():
    pacemaker = Pacemaker(KafkaSettings())
    pacemaker.saw(1_000_000, now=5_000_000)
    assert pacemaker.time(5_060_000) == 1_000_000
    pacemaker.saw(5_100_000, now=5_101_000)
    assert pacemaker.time(5_160_000) == 5_160_000


@given(st.lists(st.tuples(st.integers(0, 10**6), st.integers(-(10**4), 10**6)), min_size=1))
def test_heartbeats_never_make_the_next_post_too_late(arrivals):
    kafka, now = KafkaSettings(), 10**7
    pacemaker = Pacemaker(kafka)
    for gap, age in arrivals:
        now += gap
        assert pacemaker.time(now) <= min(now, pacemaker.newest + 1000 * kafka.grace_seconds)
        pacemaker.saw(now - age, now)
