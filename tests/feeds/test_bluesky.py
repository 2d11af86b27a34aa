"""Against a loopback server that replays frames from a cursor and drops its connections."""

import json
import socket
from contextlib import closing, contextmanager
from itertools import islice
from threading import Thread
from urllib.parse import parse_qs, urlsplit

import pytest
from websockets.sync.server import serve

from jobs.feeds.bluesky import REWIND_US, events
from jobs.feeds.frames import Backoff
from udfs.errors import UserError

START = 1_710_504_000_000_000


def frame(n):
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": str(n)}
    out_of_order = 1_500_000 * (n % 3 == 0)
    return json.dumps({"did": "d", "time_us": START + n * 10**6 - out_of_order, "commit": commit})


@contextmanager
def jetstream(frames, drop_after=7, refusals=()):
    queries, refusals = [], list(refusals)

    def replay(connection):
        queries.append(query := parse_qs(urlsplit(connection.request.path).query))
        cursor, end = int(query.get("cursor", [0])[0]), drop_after * len(queries)
        for line in frames[:end]:
            if json.loads(line)["time_us"] >= cursor:
                connection.send(line)
        connection.socket.shutdown(socket.SHUT_WR)

    def refuse(connection, _):
        return connection.respond(refusals.pop(0), "") if refusals else None

    with serve(replay, "127.0.0.1", 0, process_request=refuse) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"ws://127.0.0.1:{server.socket.getsockname()[1]}/subscribe", queries


def take(count, url, cursor=None):
    waits = []
    with closing(events(url, cursor, Backoff(1, 4, waits.append))) as feed:
        return list(islice(feed, count)), waits


def test_no_gap_and_no_repeat_across_drops():
    frames = [frame(n) for n in range(30)]
    with jetstream(frames) as (url, queries):
        taken, _ = take(30, url)
    assert [found.record.decode() for found in taken] == frames
    assert len(queries) >= 5
    assert queries[0] == {"wantedCollections": ["app.bsky.feed.post", "app.bsky.feed.repost"]}


def test_captured_frames_come_through_once(data):
    frames = (data / "formats/bluesky/jetstream.jsonl").read_text().splitlines()
    with jetstream(frames, drop_after=40) as (url, _):
        assert [found.record.decode() for found in take(len(frames), url)[0]] == frames


def test_a_saved_cursor_resumes_a_little_earlier():
    with jetstream([frame(n) for n in range(30)], drop_after=30) as (url, queries):
        [first], _ = take(1, url, START + 21 * 10**6)
    assert queries[0]["cursor"] == [str(START + 21 * 10**6 - REWIND_US)]
    assert first.record.decode() == frame(16)


def test_waits_double_up_to_a_limit_and_start_over_after_success():
    with jetstream([frame(1), frame(2)], drop_after=1, refusals=[503, 429, 503, 503]) as (url, _):
        _, waits = take(2, url)
    assert waits[:5] == pytest.approx([1, 2, 4, 4, 1], rel=0.25)


def test_a_refusal_or_a_bad_address_ends_the_feed():
    with jetstream([], refusals=[404]) as (url, _):
        with pytest.raises(UserError, match="HTTP 404"):
            take(1, url)
        with pytest.raises(UserError, match="not an address"):
            take(1, url.replace("ws:", "ftp:"))
