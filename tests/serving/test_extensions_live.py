"""Every extension on `groundswell up`, from posts over HTTP to webhooks, with a worker killed."""

import json
import shlex
import threading
import time
from dataclasses import replace

import pytest
import requests

from jobs.simulator.stream import Plan, Simulation
from jobs.stack.process import free_port
from tests.support.boards import OPERATOR, command, details_path, eventually, receiver
from udfs.posts import native

TOPIC = "#LanternParade"
SUMMARY = "People are at the lantern parade."
ANSWERS = {
    "/chat/completions": json.dumps({"choices": [{"message": {"content": SUMMARY}}]}).encode(),
    "/feed": b"""<rss version="2.0"><channel><item><title>Lantern parade fills the town</title>
        <link>https://news.example/1</link></item></channel></rss>""",
}


def posts_up_to_now():
    """Twenty ordinary minutes. In the last two, every third post takes up the topic."""
    plan = Plan(rate=4, seconds=1200, start=int(time.time()) - 1200, surges=0, campaigns=0)
    records = [json.loads(line) for f in Simulation(plan).frames() for line in native.lines(f)]
    posts = [record for record in records if "text" in record]
    for post in posts[-480::3]:
        post["text"] += f" {TOPIC}"
    return posts


@pytest.mark.faults
def test_each_extension_works_on_one_machine(tmp_path):
    killed, port = threading.Event(), free_port()

    def answer(request):
        if request.path == "/push":
            killed.wait(600)
        return 200, ANSWERS.get(request.path, b"")

    def call(method, path, body=None):
        reply = requests.request(method, up.url + path, json=body, headers=OPERATOR)
        reply.raise_for_status()
        return reply.content and reply.json()

    def sent_to(path):
        return [r for r in outside.seen if r.path == path and r.json["trend"]["name"] == TOPIC]

    flags = "--data", str(tmp_path / "up"), "--port", str(port), "--kafka-port", str(free_port())
    with (
        command("up", tmp_path, "", *flags, port=port) as up,
        receiver(answer) as outside,
    ):
        eventually(lambda: up.require_running() or "Up at" in up.log.read_text(), 600)
        stack = shlex.split((tmp_path / "up/env").read_text())[1::2]
        worker = command(
            "worker",
            tmp_path,
            "",
            worker__model_url=outside.url,
            worker__model="m",
            worker__push_url=f"{outside.url}/push",
            worker__push_secret="key",
            worker__notify_after_seconds=10,
            worker__feeds=[f"{outside.url}/feed"],
            worker__timeout_seconds=10,
        )
        worker.environment |= dict(variable.split("=", 1) for variable in stack)
        call("PUT", "/api/v1/users/u/profile", {"followed_topics": [TOPIC]})
        call("POST", "/internal/subscriptions", {"url": f"{outside.url}/newsroom"})
        offer = {"advertiser": "A", "name": "Candles", "url": "https://a.example/", "topic": TOPIC}
        call("POST", "/internal/bids", offer | {"max_price": 1000, "budget": 1000})

        with worker:
            call("POST", "/internal/topics/ingest", posts_up_to_now())
            eventually(lambda: sent_to("/push"), 600)
            worker.kill()
        killed.set()
        with replace(worker), replace(worker):
            first, again = eventually(lambda: sent_to("/push")[1:] and sent_to("/push"))
            eventually(lambda: call("GET", details_path(TOPIC))["summary"] == SUMMARY)

        assert first.json["notifications"] == again.json["notifications"]
        assert first.headers["Idempotency-Key"] == again.headers["Idempotency-Key"]
        assert len({request.json["id"] for request in sent_to("/newsroom")}) == 1
        assert call("GET", details_path(TOPIC))["coverage"][0]["url"] == "https://news.example/1"
        boards = [call("GET", "/api/v1/trends?promoted=true&count=1")["trends"] for _ in "12"]
        assert [[row["name"] for row in rows] for rows in boards] == [["Candles", TOPIC], [TOPIC]]
