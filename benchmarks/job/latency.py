"""From a surge's first post on Kafka to its appearing over HTTP, by the wall clock."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from statistics import median

import polars as pl
import requests

from benchmarks.job.site import running_site
from benchmarks.printing import target
from jobs.cluster.settings import FlinkSettings
from jobs.cluster.submit import start_live
from jobs.kafka.feeding import Pace, feed
from jobs.kafka.sender import Sender
from jobs.kafka.settings import KafkaSettings
from jobs.settings import load
from jobs.simulator.events import Event
from jobs.simulator.schedule import Scheduler
from jobs.simulator.stream import Plan, Simulation
from jobs.simulator.world import World
from jobs.stack.process import free_port
from jobs.stack.service import api_server
from udfs.posts import native
from udfs.topics.spelling import fold

RATE, SURGES = 200, 9
_PAST, _SETTLING, _SURGING, _RUN_OUT = 600, 50, 150, 60  # Seconds, one after another.
_GOAL = 25


def main() -> None:
    with running_site() as site, api_server(site.folder, free_port()) as api:
        kafka = load(KafkaSettings)
        start_live(load(FlinkSettings), restore=None)
        now = int(time.time())
        plan = Plan(rate=RATE, start=now - _PAST, seconds=_PAST + _SETTLING + _SURGING + _RUN_OUT)
        first = now + _SETTLING
        surges = Scheduler(World(), RATE, 0).spread(["breaking"], SURGES, first, first + _SURGING)
        records = pl.concat(Simulation(plan, surges).frames())
        feed([records.filter(pl.col("time") < 1000 * now)], kafka, Pace(closes=False))
        with ThreadPoolExecutor() as meanwhile:
            meanwhile.submit(_send_live, records.filter(pl.col("time") >= 1000 * now), kafka)
            listed = _watch(f"{api.url}/api/v1/trends", surges, plan.end)
    began = {s: records.filter(pl.col("id") == f"{s.id}-0")["time"][0] / 1000 for s in surges}
    lags = sorted(listed.get(surge, float("inf")) - began[surge] for surge in surges)
    print(
        f"\n{SURGES} surges among {RATE} posts a second, in seconds:", *(f"{n:.0f}" for n in lags)
    )
    target(f"a surge is listed within {_GOAL} s: median {median(lags):.1f}", median(lags) <= _GOAL)


def _send_live(records: pl.DataFrame, kafka: KafkaSettings) -> None:
    """Each record at its own time, as a network's own producer would."""
    with closing(Sender(kafka, kafka.topic)) as sender:
        for line, stamp in zip(native.lines(records), records["time"], strict=True):
            time.sleep(max(stamp / 1000 - time.time(), 0))
            sender.send(line, stamp)
        sender.flush()


def _watch(url: str, surges: list[Event], until: int) -> dict[Event, float]:
    """When each surge was first seen. Its invented name tells it from every other."""
    listed: dict[Event, float] = {}
    while time.time() < until and len(listed) < len(surges):
        trends = requests.get(url, timeout=10).json().get("trends", [])
        names = " ".join(fold(name) for t in trends for name in (t["name"], *t["aliases"]))
        for surge in surges:
            if any(fold(name) in names for name in surge.names):
                listed.setdefault(surge, time.time())
        time.sleep(0.25)
    return listed
