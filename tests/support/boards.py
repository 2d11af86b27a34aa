"""Made-up boards, and the API over a real Redis."""

import json
import sys
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote

import requests

from jobs.stack.process import LOOPBACK, Server, free_port
from serving.app import create_app
from serving.moderation.settings import ModerationSettings
from serving.service import Service, Settings
from serving.settings import ApiSettings
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from udfs.places.settings import PlaceSettings
from udfs.posts.settings import InputSettings
from udfs.ranking.board import Board, Detail, Quote, Suspicion, Trend, Update

WORLD, UK, LONDON, LEEDS, JAPAN = 1, 23424975, 44418, 26042, 23424856
TOKENS = {
    "token": "operator-1",
    "frontend_token": "frontend-1",
    "moderator_tokens": {"m1": "mod-1"},
}
OPERATOR, FRONTEND, MODERATOR = (
    {"Authorization": f"Bearer {token}"} for token in ("operator-1", "frontend-1", "mod-1")
)


def trend(name, **fields):
    now = int(time.time())
    usual = {
        "id": f"id {name}",
        "aliases": [],
        "score": 10.0,
        "type": "breaking",
        "phase": "rising",
        "entity": None,
        "category": None,
        "context": None,
        "lang": "en",
        "started_at": now - 300,
        "expires_at": now + 3600,
        "volume_1h": 120,
        "volume_24h": 340,
        "peak_volume_1h": 120,
        "sparkline": [1, 2, 3, 20, 120],
        "velocity_ratio": 12.5,
    }
    return Trend(name=name, **usual | fields)


def hold(name, **fields):
    suspicion = Suspicion(0.93, {"copied_text": 0.9}, ["90% of the posts share one text."])
    return trend(name, **{"suspicion": suspicion} | fields)


def detail(*texts, related=(), places=None, age_groups=None):
    posts = [Quote(str(n), f"author{n}", text, 1_700_000_000) for n, text in enumerate(texts)]
    series = 1_700_000_040, [1, 2, 40], [1.0, 1.0, 1.5]
    return Detail(posts, list(related), places or {}, age_groups or {}, *series)


def board(*trends, woeid=WORLD, as_of=None, **fields):
    listed = [trend(item) if isinstance(item, str) else item for item in trends]
    usual = {"status": "ok" if trends else "quiet", "rising": [], "held": [], "ended": []}
    return Board(woeid=woeid, as_of=as_of or int(time.time()), trends=listed, **usual | fields)


def update(*boards, active=(), shard=0):
    return Update(shard, max(b.as_of for b in boards), list(boards), list(active))


def names(reply):
    return [row["name"] for row in reply["trends"]]


def details_path(topic, woeid=WORLD):
    return f"/api/v1/trends/{quote(topic, safe='')}/details?woeid={woeid}"


def eventually(check, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
    return result


class Api:
    """The app in this process. It has no threads: it looks at Redis when it is told to."""

    def __init__(self, redis, log, intake=None, moderation=None, **api):
        redis = RedisSettings(url=redis, timeout_seconds=30) if isinstance(redis, str) else redis
        settings = Settings(
            ApiSettings(**TOKENS | {"redis_wait_seconds": 30} | api),
            ModerationSettings(log=log, **moderation or {}),
            redis,
            PlaceSettings(),
            InputSettings(),
        )
        self.service, self.writer = Service(settings, intake), BoardWriter(redis)
        self.app = create_app(self.service)
        self.client = self.app.test_client()
        self.service.mirror.ledger.open()
        self.catch_up()

    def catch_up(self):
        self.service.mirror.follow_log()
        self.service.mirror.follow_redis()

    def publish(self, *boards, live=True, **fields):
        self.writer.write(update(*boards, **fields), live)
        self.catch_up()

    def get(self, path, headers=None):
        reply = self.client.get(path, headers=headers)
        assert reply.status_code == 200, reply.text
        return reply.json

    def send(self, method, path, body=None, headers=OPERATOR):
        reply = self.client.open(path, method=method, data=json.dumps(body), headers=headers)
        assert reply.status_code < 300, reply.text
        return reply.json if reply.data else None

    def post(self, path, **body):
        return self.send("POST", path, body)

    def names(self, query=""):
        return names(self.get(f"/api/v1/trends?{query}"))


def command(name, folder, redis_url, *flags, port=None, **settings):
    """`groundswell NAME` as a process. Settings are given as `table__name`."""
    settings = {f"api__{name}": value for name, value in TOKENS.items()} | {
        "redis__url": redis_url,
        "moderation__log": str(folder / "decisions.jsonl"),
        **settings,
    }
    url = f"http://{LOOPBACK}:{port}"
    return Server(
        name=name,
        command=[sys.executable, "-m", "jobs.cli", name, *flags],
        log=folder / f"{name}.log",
        port=port,
        url=url,
        ready=port and (lambda: requests.get(f"{url}/readyz", timeout=60).ok),
        environment={
            f"GROUNDSWELL_{key.upper()}": value if isinstance(value, str) else json.dumps(value)
            for key, value in settings.items()
        },
    )


def serve(folder, redis_url, workers=1, **settings):
    port = free_port()
    flags = "--host", "localhost", "--port", str(port), "--workers", str(workers)
    return command("serve", folder, redis_url, *flags, port=port, **settings)


@contextmanager
def receiver(answer=lambda request: (200, b"")):
    """An HTTP server on loopback, which keeps the requests that it is sent."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.json = json.loads(self.body or "null")
            seen.append(self)
            status, content = answer(self)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer((LOOPBACK, 0), Handler) as server:
        server.handle_error = lambda *_: None  # A caller that was killed has hung up.
        server.url, server.seen = f"http://{LOOPBACK}:{server.server_port}", seen
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
