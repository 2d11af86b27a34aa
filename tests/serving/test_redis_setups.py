"""Redis with a password, with TLS and as a cluster; and a Redis that goes back in time."""

import subprocess
import time
from contextlib import ExitStack

import pytest
import redis

from jobs.stack.process import LOOPBACK, free_port
from jobs.stack.redis import redis_server
from serving.worker.notifications import Notifications
from serving.worker.runner import Runner
from serving.worker.settings import WorkerSettings
from sinks.redis.settings import RedisSettings
from sinks.redis.store import Store
from tests.support.boards import (
    FRONTEND,
    Api,
    board,
    detail,
    details_path,
    eventually,
    names,
    receiver,
    trend,
)
from udfs.ranking.board import Activity, Update


def use_everything(settings, folder):
    api = Api(settings, folder / "decisions.jsonl")
    for user in "uvw":
        profile = {"followed_topics": ["a"], "followed_accounts": list("uvw")}
        api.send("PUT", f"/api/v1/users/{user}/profile", profile)
    api.send("DELETE", "/api/v1/users/w/profile")
    api.post("/internal/trends/suppress", topic="b")
    offer = {"advertiser": "A", "max_price": 1000, "budget": 1000, "url": "https://a.example/"}
    api.post("/internal/bids", name="ad", topic="a", **offer)
    api.publish(board(trend("a", detail=detail("post")), "b"), active=[Activity(1, 1, 1, 1, [])])
    assert names(api.get("/api/v1/trends?user_id=u&promoted=true", FRONTEND)) == ["ad", "a"]
    assert api.get(details_path("a"))["top_tweets"][0]["text"] == "post"
    with receiver() as push:
        worker = WorkerSettings(push_url=push.url, push_secret="key", notify_after_seconds=0)
        runner = Runner(Notifications(api.service, worker))
        runner.follow_events()
        runner.work_off()
    assert [n["user_id"] for n in push.seen[0].json["notifications"]] == ["u", "v"]


def test_tls_and_a_password(tmp_path):
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = "-addext", f"subjectAltName=IP:{LOOPBACK}", "-keyout", key, "-out", certificate
    subprocess.run([*request.split(), *files], check=True, capture_output=True)
    tls = "--tls-port", port, "--tls-cert-file", certificate, "--tls-key-file", key
    flags = *map(str, tls), "--tls-auth-clients", "no", "--requirepass", "p@ss"
    with redis_server(tmp_path, *flags):
        url = f"rediss://{LOOPBACK}:{port}?ssl_ca_certs={certificate}"
        use_everything(RedisSettings(url=url, password="p@ss", timeout_seconds=30), tmp_path)
        for wrong in url.partition("?")[0], url.replace(LOOPBACK, "localhost"):
            with pytest.raises(redis.ConnectionError, match="certificate verify failed"):
                Store(RedisSettings(url=wrong, password="p@ss", timeout_seconds=30)).client.ping()
        locked_out = Api(RedisSettings(url=url, password="wrong"), tmp_path / "other.jsonl")
        assert locked_out.client.get("/readyz").status_code == 503
        assert locked_out.get("/api/v1/trends")["stale"]


def test_a_cluster(tmp_path):
    with ExitStack() as stack:
        nodes, buses = [], [free_port(), free_port()]
        for bus, slots in zip(buses, [(0, 8191), (8192, 16383)], strict=True):
            flags = "--cluster-enabled", "yes", "--cluster-port", str(bus)
            server = stack.enter_context(redis_server(tmp_path / str(bus), *flags))
            nodes.append(redis.Redis(LOOPBACK, server.port))
            nodes[-1].execute_command("CLUSTER", "ADDSLOTSRANGE", *slots)
        nodes[0].execute_command("CLUSTER", "MEET", LOOPBACK, server.port, bus)
        eventually(lambda: all(b"state:ok" in n.execute_command("CLUSTER", "INFO") for n in nodes))
        use_everything(RedisSettings(url=server.url, cluster=True, timeout_seconds=30), tmp_path)
        assert all(node.dbsize() for node in nodes)


def test_a_board_never_goes_back_in_time_and_a_lost_one_is_let_go(api):
    now = int(time.time())
    api.publish(board("new", as_of=now))
    api.service.store.client.flushall()
    api.publish(board("old", as_of=now - 20))
    reply = api.get("/api/v1/trends")
    assert (names(reply), reply["stale"]) == (["new"], True)
    api.service.store.client.flushall()
    api.writer.write(Update(0, now + 100, []), live=True)
    api.catch_up()
    assert api.names() == []
