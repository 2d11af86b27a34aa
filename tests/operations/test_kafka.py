"""What writes to the topic and what plans a read of it, against a real broker."""

import json
import os
import subprocess
import time
from contextlib import closing
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import polars as pl
import pytest
from websockets.sync.server import serve

from jobs.kafka.bots import read_accounts, send_verdicts
from jobs.kafka.connection import admin
from jobs.kafka.feeding import Pace, feed
from jobs.kafka.intake import Intake, open_intake
from jobs.kafka.ranges import plan_range
from jobs.kafka.sender import HEARTBEAT_KEY, NO_TIME, Sender
from jobs.kafka.topic import open_topic
from jobs.stack.process import LOOPBACK, free_port
from jobs.stack.service import variables
from tests.support.servers import GROUNDSWELL, eventually
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.posts.parser import Parser
from udfs.posts.settings import InputSettings

NOON = 1_772_452_800


def line(second):
    return json.dumps({"tweet_id": second, "user_id": 1, "timestamp": second, "text": "a"}).encode()


def posts(*seconds):
    lines = [line(second) for second in seconds]
    return [Parser(InputSettings(), PlaceSettings()).parse(lines).posts.drop("line")]


def contents(kafka):
    """The topic's records, and its heartbeats."""
    with open_topic(kafka) as topic:
        found = sorted(
            topic.read(topic.start(), topic.end()), key=lambda r: (r.partition, r.offset)
        )
    return [r for r in found if r.key != HEARTBEAT_KEY], [
        r for r in found if r.key == HEARTBEAT_KEY
    ]


def create(kafka, configs):
    with admin(kafka) as client:
        client.create_topics({kafka.topic: {"num_partitions": 1, "configs": configs}})
        client.wait_for_topics([kafka.topic], 60_000)


def test_feed_sends_posts_in_order_under_their_own_times_and_ends_the_last_tick(kafka):
    ahead = int(time.time()) + 7200
    feed(posts(ahead, *range(NOON + 7, NOON - 1, -1)), kafka, Pace())
    records, beats = contents(kafka)
    assert [r.timestamp for r in records if r.partition == 0] == [
        1000 * NOON,
        1000 * NOON + 4000,
        NO_TIME,
    ]
    assert len(records) == 9
    assert [(b.partition, b.timestamp // 1000 - NOON) for b in beats] == [
        (partition, second) for partition in range(4) for second in (0, 15)
    ]
    warnings = []
    feed(posts(NOON - 3600), kafka, Pace(closes=False), warn=warnings.append)
    assert "3,615 s past" in warnings[0]


def test_a_paced_feed_never_runs_ahead_and_beats_between_posts(kafka):
    frames = [posts(NOON, NOON + 44)[0].with_columns(account_created=pl.col("time") - 5000)]
    feed(frames, kafka, Pace(speed=20, to_present=True))
    (first, last), beats = contents(kafka)
    assert last.timestamp - first.timestamp == 44_000
    assert json.loads(first.value)["account"]["created_at"] == first.timestamp - 5000
    assert 1000 * (NOON + 10**6) < max(beat.timestamp for beat in beats) <= 1000 * time.time()
    for partition in range(4):
        stamps = [beat.timestamp for beat in beats if beat.partition == partition]
        assert stamps == sorted(stamps)


def test_a_topic_that_would_delete_an_archive_is_refused(kafka):
    create(kafka, {"retention.ms": "3600000"})
    with pytest.raises(UserError, match=r"retention\.ms"):
        feed(posts(NOON), kafka, Pace())


def test_a_record_that_the_broker_refuses_is_an_error(kafka):
    create(kafka, {"max.message.bytes": "1000"})
    with closing(Sender(kafka, kafka.topic)) as sender:
        sender.send(os.urandom(5000))
        with pytest.raises(UserError, match=r"(?i)too ?large"):
            sender.flush()


def test_control_records_take_the_streams_time_and_never_move_it(kafka, tmp_path):
    (listed := tmp_path / "bots.txt").write_text("\ufeff# a ring\nb1\n\nb2\r\nb1\n")
    with closing(Intake(kafka, InputSettings(), PlaceSettings())) as intake:
        intake.send([line(NOON)])
        intake.send(
            [json.dumps({"type": "clear", "topic": "a", "timestamp": time.time()}).encode()]
        )
    send_verdicts(kafka, read_accounts([listed]), are_bots=True)
    records, _ = contents(kafka)
    assert [record.timestamp for record in records] == [1000 * NOON] * 4
    sent = [json.loads(record.value) for record in records]
    assert {each["user_id"] for each in sent if each.get("type") == "bot"} == {"b1", "b2"}


@pytest.mark.parametrize(("text", "cause"), [("# none\n", "no account"), ("a\nb,c\n", "line 2")])
def test_a_bad_list_of_bots_is_refused(tmp_path, text, cause):
    (listed := tmp_path / "bots.txt").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_accounts([listed])


def test_the_api_has_a_broker_only_if_it_is_given_one(monkeypatch):
    assert open_intake() is None
    monkeypatch.setenv("GROUNDSWELL_KAFKA__SERVERS", f"{LOOPBACK}:{free_port()}")
    with pytest.raises(UserError, match=r"kafka\.servers"):
        open_intake()([line(NOON)])


def test_ranges_cover_only_whole_ticks_that_the_topic_holds(kafka):
    create(kafka, {"retention.ms": "-1", "message.timestamp.after.max.ms": str(2**62)})
    with closing(Sender(kafka, kafka.topic)) as sender:
        for second in range(NOON, NOON + 1000, 2):
            sender.send(line(second), 1000 * second)
        sender.flush()

    def plan(first, last, warm_up=0, run_out=0):
        with open_topic(kafka) as topic:
            found = plan_range(topic, kafka, first, last, warm_up, run_out)
        times = (found.begins, found.since, found.until, found.horizon)
        return *(each - NOON for each in times), found.span.start[0], found.span.end[0]

    assert plan(None, None) == plan(0, NOON + 5000, 600) == (0, 0, 990, 990, 0, 500)
    assert plan(NOON + 300, NOON + 600, 100, 200) == (200, 300, 600, 810, 100, 408)
    assert plan({0: 150}, {0: 301}, 100) == (200, 300, 590, 590, 100, 301)
    for first, cause in (
        ({0: 501}, "holds 0 to 500"),
        ({3: 0}, "no partition 3"),
        (2**31, "no posts"),
    ):
        with pytest.raises(UserError, match=cause):
            plan(first, None)

    with admin(kafka) as client, open_topic(kafka) as topic:
        client.delete_records({topic._partitions[0]: 52})
    assert plan(NOON, None, 600)[:2] == (110, 110)  # History from before then is left alone.

    with closing(Sender(kafka, kafka.topic)) as sender:
        sender.send(line(4_070_908_800), 4_070_908_800_000)
        sender.send(line(NOON + 1100), 1000 * (NOON + 1100))
        sender.flush()
    assert plan(None, NOON + 1050)[2:] == (1050, 1090, 52, 502)


def test_bluesky_is_relayed_and_resumed_from_what_kafka_has(kafka, tmp_path):
    cursors = []

    def jetstream(connection):
        cursors.append(parse_qs(urlsplit(connection.request.path).query).get("cursor"))
        for n in range(10 * len(cursors) - 10, 10 * len(cursors)):
            record = {"text": "hello", "createdAt": "2099-01-01T00:00:00Z"}
            commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": str(n)}
            event = {"did": "d", "time_us": 10**6 * (NOON + n), "kind": "commit"}
            connection.send(json.dumps(event | {"commit": commit | {"record": record}}))
        list(connection)

    settings = variables({"kafka.servers": kafka.servers, "kafka.topic": kafka.topic})
    environment = os.environ | settings | {"XDG_DATA_HOME": str(tmp_path)}

    def await_cursor(saved):
        eventually(lambda: saved in (f.read_text() for f in tmp_path.glob("*/*/" + "?" * 16)), 120)

    with serve(jetstream, LOOPBACK, 0) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        url = f"ws://{LOOPBACK}:{server.socket.getsockname()[1]}/subscribe"
        for last in NOON + 9, NOON + 19:
            with subprocess.Popen(
                [*GROUNDSWELL, "feed", "--jetstream", url], env=environment
            ) as run:
                try:
                    await_cursor(str(10**6 * last))
                finally:
                    run.terminate()
            assert run.returncode == 0
    assert cursors[0] is None
    assert NOON - 60 < int(cursors[1][0]) / 10**6 <= NOON + 9
    records, beats = contents(kafka)
    assert sorted(record.timestamp // 1000 - NOON for record in records) == list(range(20))
    assert {beat.partition for beat in beats} == {0, 1, 2, 3}
