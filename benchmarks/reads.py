"""Reads over HTTP, with wrk, beside the usual design on the same server and workers.

The peer keeps a sorted set for each region and a hash for each trend, and reads them, in two round
trips, for each request. Every board is replaced each ten seconds, as a busy job would do.
"""

import json
import multiprocessing
import random
import subprocess
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import redis
import requests
from flask import Flask, request
from rich.console import Console
from rich.table import Table

from benchmarks.made_up import made_up_board, service_over
from jobs.stack.process import LOOPBACK, Server, free_port, listens
from jobs.stack.redis import redis_server
from serving import server
from serving.app import create_app
from serving.render import render_board
from serving.service import Service
from serving.worker import runner
from serving.worker.settings import WorkerSettings
from sinks.redis.boards import BoardWriter
from udfs.categories.classifier import CATEGORIES
from udfs.clock import SECONDS_PER_TICK
from udfs.ranking.board import Update

WORKERS, CONNECTIONS, REGIONS, USERS = 2, 16, 50, 1000
PEER = "sorted set and hashes"
TOKEN = {"Authorization": "Bearer benchmark"}

WRK_SCRIPT = """
local turn, ready = 0, {}
function init(paths)
  for i, path in ipairs(paths) do ready[i] = wrk.format("GET", path) end
end
function request() turn = turn % #ready + 1 return ready[turn] end
function done(summary, latency)
  local e = summary.errors
  print(string.format("[%f, %f, %d]", 1e6 * summary.requests / summary.duration,
    latency:percentile(99) / 1000, e.connect + e.read + e.write + e.status + e.timeout))
end
"""


class Result(NamedTuple):
    rate: float
    p99_ms: float
    failed: int


Run = Callable[[int], Result]  # Takes seconds.


def peer_app(redis_url: str) -> Flask:
    app = Flask(__name__)
    client: Any = redis.Redis.from_url(redis_url, decode_responses=True)

    @app.get("/api/v1/trends")
    def trends() -> dict[str, Any]:
        woeid = request.args.get("woeid", 1, type=int)
        pipeline = client.pipeline(transaction=False)
        for name in client.zrevrange(f"trend:list:{woeid}", 0, 29):
            pipeline.hgetall(f"trend:{woeid}:{name}")
        rows = [row | {"sparkline": json.loads(row["sparkline"])} for row in pipeline.execute()]
        return {"as_of": time.time(), "location": {"woeid": woeid}, "trends": rows}

    return app


def our_app(redis_url: str, folder: Path) -> Flask:
    service = service_over(redis_url, folder)
    service.start()
    return create_app(service)


def load_boards(service: Service, woeids: list[int]) -> None:
    """New boards for these regions and all around them, in both layouts."""
    regions = {region for woeid in woeids for region in service.places.lineage(woeid)}
    boards = [made_up_board(woeid, trends=50) for woeid in regions]
    BoardWriter(service.settings.redis).write(Update(0, int(time.time()), boards), live=True)
    pipeline = service.store.pipeline()
    for board in boards:
        for row in render_board(board, service.places, service.api)["trends"]:
            fields = {name: str(value) for name, value in list(row.items())[:13]}
            pipeline.zadd(f"trend:list:{board.woeid}", {row["name"]: row["score"]})
            pipeline.hset(f"trend:{board.woeid}:{row['name']}", mapping=fields)
    pipeline.execute()


def load_profiles(url: str, woeids: list[int]) -> None:
    rng = random.Random(0)
    with requests.Session() as session:
        for user in range(USERS):
            profile = {
                "topic_affinities": {name: rng.random() for name in rng.sample(CATEGORIES, 4)},
                "followed_topics": [f"#Topic{rng.randrange(400)}" for _ in range(8)],
                "geo_home": rng.choice(woeids),
            }
            address = f"{url}/api/v1/users/{user}/profile"
            session.put(address, json=profile, headers=TOKEN).raise_for_status()


@contextmanager
def extensions_at_work(url: str, service: Service) -> Iterator[None]:
    """Bids, outside signals and suppressions in place, and a worker running."""
    for n in range(20):
        link, money = "https://example.com/", {"max_price": 5000, "budget": 10**9}
        for path, body in {
            "bids": {"advertiser": "A", "name": "Ad", "url": link, "topic": f"Topic{n}", **money},
            "signals": {"title": f"News of Topic{n}", "url": link, "source": "Example"},
            "trends/suppress": {"topic": f"#Spam{n}"},
        }.items():
            requests.post(f"{url}/internal/{path}", json=body, headers=TOKEN).raise_for_status()
    service.start()
    runner.start(service, WorkerSettings())
    yield
    service.stop()


@contextmanager
def served(load_app: Callable[[], Flask]) -> Iterator[str]:
    port = free_port()
    arguments = load_app, LOOPBACK, port, WORKERS
    process = multiprocessing.get_context("spawn").Process(target=server.run, args=arguments)
    process.start()
    try:
        while process.is_alive() and not listens(port):
            time.sleep(0.1)
        requests.get(f"http://{LOOPBACK}:{port}/api/v1/trends").raise_for_status()
        yield f"http://{LOOPBACK}:{port}"
    finally:
        process.terminate()
        process.join()


def wrk(url: str, queries: list[str], script: Path, seconds: int) -> Result:
    options = ["-t1", f"-c{CONNECTIONS}", f"-d{seconds}", "-s", str(script)]
    options += ["-H", f"Authorization: {TOKEN['Authorization']}"] * ("user_id" in queries[0])
    paths = [f"/api/v1/trends?{query}" for query in queries]
    output = subprocess.check_output(["wrk", *options, url, "--", *paths], text=True)
    return Result(*json.loads(output.splitlines()[-1]))


def typical(runs: dict[str, Run], rounds: int) -> dict[str, Result]:
    """Medians over rounds of a second each, after one to warm up. They take turns, as a machine's
    speed drifts."""
    turns = [[run(1) for run in runs.values()] for _ in range(1 + rounds)][1:]
    return {
        name: Result(
            median(r.rate for r in results),
            median(r.p99_ms for r in results),
            sum(r.failed for r in results),
        )
        for name, results in zip(runs, zip(*turns, strict=True), strict=True)
    }


def through_an_outage(run: Run, store: Server) -> Result:
    def interrupt() -> None:
        store.kill()
        time.sleep(2)
        store.start()

    outage = threading.Timer(2, interrupt)
    outage.start()
    result = run(6)
    outage.join()
    return result


def measure(folder: Path, store: Server, rounds: int) -> Iterator[dict[str, Result]]:
    """Groups of results, each from the same rounds."""
    service = service_over(store.url, folder)
    woeids = list(service.places.by_id)[:REGIONS]
    load_boards(service, woeids)
    service.mirror.every(SECONDS_PER_TICK, lambda: load_boards(service, woeids))
    (script := folder / "wrk.lua").write_text(WRK_SCRIPT)
    regions = [f"woeid={woeid}" for woeid in woeids]
    with (
        served(partial(peer_app, store.url)) as peer_url,
        served(partial(our_app, store.url, folder)) as url,
    ):
        load_profiles(url, woeids)
        peer = {PEER: partial(wrk, peer_url, regions, script)}
        ours = {
            "anonymous": partial(wrk, url, regions, script),
            "personalised": partial(wrk, url, [f"user_id={u}" for u in range(USERS)], script),
        }
        yield typical({**peer, **ours}, rounds)
        with extensions_at_work(url, service_over(store.url, folder)):
            yield typical({**peer, **{f"{n}, extensions on": r for n, r in ours.items()}}, rounds)
        yield {f"{n}, Redis killed": through_an_outage(run, store) for n, run in ours.items()}
    service.stop()


def main(rounds: int = 10) -> None:
    table = Table("boards of 30 trends", "requests/s", "x peer", "p99 ms", "failed", box=None)
    with tempfile.TemporaryDirectory() as folder, redis_server(Path(folder)) as store:
        for results in measure(Path(folder), store, rounds):
            peer = results.get(PEER)
            for name, (rate, p99_ms, failed) in results.items():
                ratio = f"{rate / peer.rate:.1f}" if peer else ""
                table.add_row(name, f"{rate:,.0f}", ratio, f"{p99_ms:.1f}", str(failed))
    Console().print(f"{WORKERS} workers, {CONNECTIONS} connections, {REGIONS} regions", table)
