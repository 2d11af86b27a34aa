"""`serve` and `worker` as real processes, with things killed around them."""

import os
import shutil
import signal
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import requests

from jobs.stack.process import LOOPBACK, Server, free_port
from jobs.stack.redis import redis_server
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from tests.support.boards import (
    FRONTEND,
    OPERATOR,
    board,
    command,
    detail,
    details_path,
    eventually,
    names,
    receiver,
    serve,
    trend,
    update,
)

NGINX_CONF = Path(__file__).parents[2] / "docker/nginx.conf"


def publish(redis_url, *trends):
    writer = BoardWriter(RedisSettings(url=redis_url, timeout_seconds=30))
    writer.write(update(board(*trends)), live=True)


def await_workers(api, count):
    """Until each process has answered a request."""
    answering = set()

    def all_have():
        with requests.Session() as session:
            session.get(f"{api.url}/healthz")
            for worker in psutil.Process(api.pid).children():
                if any(c.laddr.port == api.port and c.raddr for c in worker.net_connections()):
                    answering.add(worker.pid)
        return len(answering) == count

    eventually(all_have)


def test_no_public_request_fails_while_redis_is_killed_hung_and_emptied(tmp_path):
    paths = ["/api/v1/trends", "/api/v1/trends?user_id=u", details_path("good"), "/readyz"]
    with redis_server(tmp_path / "redis") as redis, serve(tmp_path, redis.url, workers=2) as api:

        def settles_on(expected, stale):
            def agrees():  # A new connection may reach either process.
                reply = requests.get(f"{api.url}/api/v1/trends").json()
                return (names(reply), reply["stale"]) == (expected, stale)

            eventually(lambda: all(agrees() for _ in range(20)))

        def load(path):
            statuses = set()
            with requests.Session() as session:
                while not done.wait(0.005):
                    statuses.add(session.get(api.url + path, headers=FRONTEND).status_code)
            return statuses

        def suppress(topic):
            url = f"{api.url}/internal/trends/suppress"
            requests.post(url, json={"topic": topic}, headers=OPERATOR).raise_for_status()

        publish(redis.url, "bad", "worse", "good")
        suppress("bad")
        await_workers(api, 2)
        settles_on(["worse", "good"], stale=False)
        done = threading.Event()
        with ThreadPoolExecutor() as pool:
            loads = [pool.submit(load, path) for path in paths]
            try:
                os.kill(redis.pid, signal.SIGSTOP)
                settles_on(["worse", "good"], stale=True)
                suppress("worse")
                redis.kill()
                settles_on(["good"], stale=True)
                shutil.rmtree(tmp_path / "redis/appendonlydir")
                redis.start()
                eventually(lambda: requests.get(f"{api.url}/healthz").json()["redis_is_up"])
                settles_on(["good"], stale=True)
                publish(redis.url, "bad", "worse", "good", "new")
                settles_on(["good", "new"], stale=False)
            finally:
                done.set()
        assert [each.result() for each in loads] == [{200}] * len(paths)


def fetch(cache, path, headers=None):
    reply = requests.get(cache.url + path, headers=headers)
    return reply.status_code, reply.headers.get("X-Cache")


def test_nginx_caches_public_replies_alone(tmp_path, redis_url):
    publish(redis_url, "AC/DC")
    with serve(tmp_path, redis_url, api__cache_seconds=600) as api, nginx(tmp_path, api) as cache:
        assert [fetch(cache, "/api/v1/trends") for _ in "12"] == [(200, "MISS"), (200, "HIT")]
        assert fetch(cache, "/api/v1/trends?user_id=u", FRONTEND) == (200, "BYPASS")
        assert fetch(cache, "/api/v1/trends?user_id=u") == (401, "MISS")
        assert fetch(cache, details_path("AC/DC")) == (200, "MISS")
        assert fetch(cache, "/metrics") == (404, None)


def test_nginx_outlives_the_api(tmp_path, redis_url):
    with serve(tmp_path, redis_url, api__cache_seconds=1) as api, nginx(tmp_path, api) as cache:
        fetch(cache, "/api/v1/trends")
        api.kill()
        eventually(lambda: fetch(cache, "/api/v1/trends") == (200, "STALE"))


def nginx(folder, api):
    """The shipped configuration, with its addresses and its files moved."""
    port = free_port()
    spools = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    text = NGINX_CONF.read_text().replace("/tmp/", f"{folder}/")
    text = text.replace("listen 8080", f"listen {LOOPBACK}:{port}")
    text = text.replace("server api:8000", f"server {LOOPBACK}:{api.port}")
    text = text.replace(
        "http {", "http {" + "".join(f"{s}_temp_path {folder}/{s};" for s in spools)
    )
    (conf := folder / "nginx.conf").write_text(text)
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    flags = "daemon off;" + " user root;" * (os.geteuid() == 0)
    return Server(
        name="nginx",
        command=[program, "-c", conf, "-e", "stderr", "-g", flags],
        log=folder / "nginx.log",
        port=port,
        url=f"http://{LOOPBACK}:{port}",
    )


def test_work_survives_a_killed_worker_and_two_workers_do_it_once(api, tmp_path, redis_url):
    killed = threading.Event()
    summary = b'{"choices": [{"message": {"content": "People saw a goal."}}]}'
    feed = b"<rss version='2.0'><channel><item><title>A goal</title><link>https://n.example/</link>"
    feed += b"</item></channel></rss>"

    def answer(request):
        killed.wait(120)  # The first worker is killed with a call to each of them in the air.
        return 200, {"/chat/completions": summary, "/feed": feed}.get(request.path, b"")

    with receiver(answer) as outside:
        api.send("PUT", "/api/v1/users/u/profile", {"followed_topics": ["goal"]})
        api.post("/internal/subscriptions", url=f"{outside.url}/newsroom")
        settings = {
            "worker__model_url": outside.url,
            "worker__model": "m",
            "worker__push_url": f"{outside.url}/push",
            "worker__push_secret": "key",
            "worker__notify_after_seconds": 0,
            "worker__feeds": [f"{outside.url}/feed"],
            "worker__feed_seconds": 10**10,
            "worker__timeout_seconds": 100,
        }
        first, second, third = (command("worker", tmp_path, redis_url, **settings) for _ in "123")
        api.publish(board(trend("goal", detail=detail("goal", "a goal", "what a goal"))))
        with first:
            eventually(lambda: len(outside.seen) == 4)
            first.kill()
        killed.set()
        end_leases(redis := api.service.store.client)

        def finished():
            api.catch_up()
            page = api.get(details_path("goal"))
            waiting = sum(redis.zcard(key) for key in redis.keys("*:due"))
            return page["coverage"] and page["summary_source"] == "model" and waiting == 1

        with second, third:
            eventually(finished)  # All that is left is the watch on the summary.
    calls = [(request.path, request.headers["Idempotency-Key"]) for request in outside.seen]
    assert sorted(calls[:4], key=str) == sorted(calls[4:], key=str)


def end_leases(redis):
    """In place of waiting for them to run out."""
    for key in redis.keys("*:due"):
        redis.zadd(key, dict.fromkeys(redis.zrange(key, 0, -1), time.time()))


def test_serve_stops_cleanly_after_a_burst_of_requests(tmp_path, redis_url):
    with serve(tmp_path, redis_url, workers=4) as api, ThreadPoolExecutor(16) as clients:
        address = f"{api.url}/api/v1/trends?user_id=u"
        assert all(clients.map(lambda _: requests.get(address, headers=FRONTEND).ok, range(400)))
    assert "panic" not in api.log.read_text()


def test_serve_refuses_a_port_that_is_taken(tmp_path, redis_url):
    with receiver() as other:
        again = command("serve", tmp_path, redis_url, "--port", str(other.server_port))
        environment = os.environ | again.environment
        result = subprocess.run(again.command, env=environment, capture_output=True, text=True)
    assert result.returncode == 1
    assert "cannot listen on" in result.stderr
