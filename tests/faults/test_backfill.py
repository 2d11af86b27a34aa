"""A live run over an untidy topic, and then backfills and audits of it."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import count, takewhile

import pytest

from jobs.dataflow import JobSettings
from jobs.kafka.connection import admin, producer
from jobs.kafka.topic import open_topic
from jobs.terminal import iso
from sinks.history import writing
from sinks.history.rows import Rows
from sinks.history.schema import open_history
from tests.faults.site import Site
from tests.faults.story import PLAN, Outcome
from tests.support.servers import eventually
from udfs.posts import native

pytestmark = pytest.mark.faults

YEAR_2099 = 4_070_908_800_000
MIDDLE, END = 1000 * (PLAN.start + 20 * 60), 1000 * PLAN.end


def post(name, time):
    record = {"tweet_id": name, "user_id": name, "timestamp": time, "text": "#astray"}
    return json.dumps(record).encode()


# Each with its Kafka timestamp (None is now), and what its dead letter must say.
REFUSED = [
    (b"not a post \xff", None, "JSON"),
    (b'{"tweet_id": "cut', MIDDLE, "JSON"),
    (post("long", MIDDLE).replace(b"#astray", b"x" * 200_000), MIDDLE, "max_text_length"),
    (post("2099", YEAR_2099), YEAR_2099, "future"),
    (post("late", MIDDLE - 3_600_000), MIDDLE - 3_600_000, "too late"),
]


def send(site, records, beat_at, extras=()):
    """Most go to partition 0, a few to 1 and 2, and none to 3."""
    with closing(producer(site.kafka, 60)) as client:
        for n, (line, stamp) in enumerate(zip(native.lines(records), records["time"], strict=True)):
            partition = 2 if n % 300 == 0 else 1 if n % 7 == 0 else 0
            client.send(site.kafka.topic, line, partition=partition, timestamp_ms=stamp)
        for line, stamp in extras:
            client.send(site.kafka.topic, line, b"key", partition=0, timestamp_ms=stamp)
        beat = json.dumps({"type": "heartbeat", "timestamp": beat_at}).encode()
        for partition in range(3):
            client.send(site.kafka.topic, beat, partition=partition, timestamp_ms=beat_at)


@contextmanager
def beating(site, story):
    """The producers stay alive while the job starts, so that only partition 3 falls idle."""
    done = threading.Event()

    def beat():
        for moment in takewhile(lambda _: not done.wait(2), count(MIDDLE + 1)):
            send(site, story.minutes(0, 0), moment)

    with ThreadPoolExecutor() as meanwhile:
        meanwhile.submit(beat)
        try:
            yield
        finally:
            done.set()


@pytest.fixture(scope="module")
def lived(servers, story, tmp_path_factory):
    """A site whose live job has read the story, and is still running."""
    with Site(servers, tmp_path_factory.mktemp("lived")) as site:
        configs = {"message.timestamp.after.max.ms": str(2**62)}
        with admin(site.kafka) as client:
            topics = {site.kafka.topic: {"num_partitions": 4, "configs": configs}}
            client.create_topics(topics)
            client.wait_for_topics(list(topics), 60_000)
        send(site, story.minutes(0, 20), MIDDLE)
        site.submit(settings={"kafka.idle_seconds": 40})  # Longer than a first fetch can take.
        with beating(site, story):
            site.await_minute(19.8)

        repeats = story.minutes(19, 20)
        extras = [(line, stamp) for line, stamp, _ in REFUSED] + [(None, None)]
        extras += zip(native.lines(repeats), repeats["time"], strict=True)
        send(site, story.minutes(0, 0), MIDDLE + 1000, extras)
        send(site, story.minutes(20, 40), END + 5000)
        site.await_minute(40)
        yield site


def test_idle_partitions_tombstones_repeats_and_bad_records_change_nothing(lived, story):
    lived.assert_ends_as(story.outcome)


def test_refused_records_are_dead_letters_with_their_causes(lived):
    with open_topic(
        lived.kafka.model_copy(update={"topic": lived.kafka.dead_letter_topic})
    ) as topic:
        letters = list(topic.read(topic.start(), topic.end()))
    causes = {letter.value: dict(letter.headers)["cause"].decode() for letter in letters}
    assert len(letters) == len(REFUSED)
    assert all(cause in causes[line] for line, _, cause in REFUSED), list(causes.values())


def test_metrics_reach_prometheus(lived, servers, story):
    eventually(lambda: servers.metric("groundswell_posts") >= (story.records["kind"] == 0).sum())
    assert servers.metric("groundswell_rejects") == 4
    assert servers.metric("groundswell_late_posts") == 1
    assert servers.metric("groundswell_board_age_seconds") > 0
    assert servers.metric("groundswell_topics_state_bytes") > 0
    assert servers.metric("pendingRecords") == 0
    assert servers.metric("numLateRecordsDropped") == 0


def test_a_backfill_from_the_first_offsets_equals_the_live_run_and_a_replay(lived, story):
    keys = set(lived.store.client.keys())
    elsewhere = {"history.database": "backfilled", "redis.prefix": "untouched"}
    run = lived.run("backfill", "--from", "0=0,1=0,2=0,3=0", "--cluster", settings=elsewhere)
    assert "100%" in run.stderr
    assert lived.tables("backfilled") == (story.outcome.episodes, story.outcome.snapshots)
    assert set(lived.store.client.keys()) == keys
    assert lived.boards() == story.outcome.boards


def test_a_later_backfill_replaces_its_range_and_can_be_repeated(lived, story):
    old = Rows(story.outcome.episodes, story.outcome.snapshots)
    with open_history(lived.history.model_copy(update={"database": "changed"})) as tables:
        writing.write(tables, old)
    since, until = PLAN.start + 18 * 60, PLAN.start + 33 * 60
    settings = JobSettings.load()
    strict = replace(settings, scoring=settings.scoring.model_copy(update={"min_accounts": 20}))
    new = Outcome(story.minutes(6, 40), strict)

    def spliced(table, column):
        kept = [row for row in getattr(old, table) if not since < getattr(row, column) <= until]
        made = [row for row in getattr(new, table) if since < getattr(row, column) <= until]
        assert made
        return sorted(kept + made, key=lambda row: getattr(row, column))

    expected = spliced("episodes", "trended_at"), spliced("snapshots", "as_of")
    assert expected != (old.episodes, old.snapshots)
    changed = {"history.database": "changed", "scoring.min_accounts": 20}
    for where in ["--parallelism", "2"], ["--cluster"]:
        span = ["--from", iso(since), "--to", iso(until), "--warm-up", "0.2"]
        run = lived.run("backfill", *span, *where, settings=changed)
        assert "warm-up margin of 0:12:00" in run.stderr
        assert lived.tables("changed") == expected


def test_audit_passes_what_was_published_and_fails_what_was_not(lived, story):
    lived.assert_ends_as(story.outcome)
    run = lived.run("audit")
    assert "Top-10 overlap: 100.0%" in run.stdout
    assert "estimated" not in run.stderr
    failed = lived.run("audit", settings={"history.database": "never_written"}, status=1)
    assert "only recounted" in failed.stdout
    assert "below the threshold" in failed.stderr
