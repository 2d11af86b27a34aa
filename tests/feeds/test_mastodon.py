"""Against a loopback server whose stream drops in mid-line while its timeline goes on."""

import json
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import islice
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

import pytest

from jobs.feeds.frames import Backoff
from jobs.feeds.mastodon import POLL_SECONDS, statuses
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.posts.parser import Parser
from udfs.posts.record import Kind
from udfs.posts.settings import InputSettings

STATUSES = [
    {"id": str(n), "created_at": "2024-03-15T12:00:00Z", "content": "é", "account": {"id": "5"}}
    for n in range(1, 201)
]


class Mastodon(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        address, state = urlsplit(self.path), self.server.state
        if address.path == "/api/v1/timelines/public":
            after = int(dict(parse_qsl(address.query)).get("min_id", 0))
            newer = [s for s in state["statuses"][: state["posted"]] if int(s["id"]) > after]
            self.reply(200, (newer[:40] if after else newer[-40:])[::-1])
        elif address.path == "/api/v2/instance" and "streaming" in state:
            self.reply(200, {"configuration": {"urls": {"streaming": state["streaming"]}}})
        elif address.path != "/api/v1/streaming/public" or "streaming" in state:
            self.reply(404, {})
        elif self.headers["Authorization"] != "Bearer secret":
            self.reply(401, {})
        else:
            self.stream(state)

    def reply(self, status, value):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body := json.dumps(value).encode())))
        self.end_headers()
        self.wfile.write(body)

    def stream(self, state):
        live = state["statuses"][state["posted"] : state["posted"] + 10]
        state["posted"] += 5  # So the timeline and the stream overlap.
        events = [f"event: update\ndata: {json.dumps(status)}\n\n" for status in live]
        events += [":thump\n", "event: delete\ndata: 1\n\n", 'event: update\ndata: {"id": "9']
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for event in map(str.encode, events):
            self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))
        self.close_connection = True

    def log_message(self, *_):
        pass


@contextmanager
def mastodon(statuses=STATUSES, **state):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mastodon) as server:
        server.state = {"statuses": statuses, "posted": 0} | state
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", server.state
        server.shutdown()


def take(count, url, state, token="secret", cursor=None, posted_meanwhile=60):
    """Statuses, other frames and waits. More is posted during each wait."""
    waits, others = [], []

    def wait(seconds):
        waits.append(seconds)
        state["posted"] += posted_meanwhile
        assert len(waits) < 50

    def only_statuses(frames):
        for frame in frames:
            if "event" in (record := json.loads(frame.record)):
                others.append(frame.record)
            else:
                yield record

    with closing(statuses(url, token, cursor, Backoff(sleep=wait))) as feed:
        return list(islice(only_statuses(feed), count)), others, waits


def test_the_timeline_fills_each_gap_with_no_repeat():
    with mastodon() as (url, state):
        taken, others, waits = take(200, url, state)
    assert taken == STATUSES
    assert len(waits) >= 3
    deletes = Parser(InputSettings(), PlaceSettings()).parse(others).posts
    assert deletes.select("kind", "id").unique().rows() == [(Kind.DELETE, "1")]


def test_captured_statuses_come_through_once(data):
    lines = (data / "formats/mastodon/stream-mastodonsocial.json").read_bytes().splitlines()
    captured = sorted(map(json.loads, lines), key=lambda status: int(status["id"]))
    with mastodon(captured) as (url, state):
        assert take(len(captured), url, state, posted_meanwhile=9)[0] == captured


def test_a_saved_cursor_resumes_after_it():
    with mastodon(posted=150) as (url, state):
        assert take(100, url, state, cursor=60)[0] == STATUSES[60:160]


def test_with_no_token_the_timeline_is_polled():
    with mastodon(posted=10) as (url, state):
        taken, _, waits = take(200, url, state, token=None)
    assert taken == STATUSES
    assert set(waits) == {POLL_SECONDS}


def test_the_stream_may_be_on_another_server():
    with mastodon() as (streaming, state), mastodon(streaming=f"ws{streaming[4:]}") as (url, _):
        assert take(10, url, state)[0] == STATUSES[:10]


def test_a_wrong_token_ends_the_feed_and_is_not_shown():
    with mastodon() as (url, state), pytest.raises(UserError, match="HTTP 401") as refusal:
        take(1, url, state, token="mistyped")
    assert "mistyped" not in str(refusal.value)
