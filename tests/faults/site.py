"""One installation on the shared servers, driven through the `groundswell` command."""

import os
import re
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from urllib.request import urlopen
from uuid import uuid4

import psutil
from msgspec import msgpack

from jobs.cluster.rest import Cluster, Job
from jobs.kafka.feeding import Pace, feed
from jobs.kafka.settings import KafkaSettings
from jobs.stack.process import LOOPBACK, Server
from jobs.stack.service import variables
from sinks.history import reading
from sinks.history.schema import open_history
from sinks.history.settings import HistorySettings
from sinks.redis.boards import BoardReader
from sinks.redis.settings import RedisSettings
from sinks.redis.store import UNREACHABLE, Store
from tests.faults.story import PLAN
from tests.support.servers import eventually, groundswell
from udfs.counting.settings import CountingSettings
from udfs.ranking.board import Board


@dataclass
class Servers:
    broker: Server
    security: dict
    clickhouse: Server
    redis: Server
    flink_url: str
    job_manager: Server
    task_managers: list[Server]
    metrics_ports: list[int]

    def python_workers(self):
        below = (p for tm in self.task_managers for p in psutil.Process(tm.pid).children(True))
        return [p for p in below if "python" in p.name()]

    def metric(self, name):
        pages = []
        for port in self.metrics_ports:
            with suppress(OSError):  # Its TaskManager is starting again.
                pages.append(urlopen(f"http://{LOOPBACK}:{port}/metrics").read())
        found = re.findall(rf"(?m)^flink_\w+_{name}\{{.*\}} (\S+)$", b"".join(pages).decode())
        return sum(map(float, found)) if found else None


class Site:
    """It has a topic, a Redis prefix and a database of its own, and watches its boards' times."""

    def __init__(self, servers, folder):
        name = f"site_{uuid4().hex[:8]}"
        kafka = {"servers": servers.broker.url, "topic": name, **servers.security}
        redis = {"url": servers.redis.url, "password": "open-sesame", "prefix": name}
        history = {"url": servers.clickhouse.url, "database": name, "flush_seconds": 2}
        flink = {"url": servers.flink_url, "state": folder / "state"}
        tables = {"kafka": kafka, "redis": redis, "history": history, "flink": flink}
        self.settings = {f"{t}.{key}": v for t, table in tables.items() for key, v in table.items()}
        self.kafka, self.history = KafkaSettings(**kafka), HistorySettings(**history)
        self.store = Store(RedisSettings(**redis))
        self.reader, self.cluster = BoardReader(self.store), Cluster(servers.flink_url)
        self.went_back = []
        self._closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self._watch_times, daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        if job := self.cluster.running(f"Groundswell on {self.kafka.topic}"):
            job.cancel()

    def run(self, *arguments, settings=None, status=0):
        environment = os.environ | variables(self.settings | (settings or {}))
        return groundswell(*arguments, environment=environment, status=status)

    def submit(self, *arguments, settings=None):
        return Job(self.cluster, self.run("submit", *arguments, settings=settings).stdout.strip())

    def feed(self, records, *, closes=False, speed=None):
        feed([records], self.kafka, Pace(closes=closes, speed=speed))

    def await_minute(self, minute):
        """Until every shard has spoken up to that minute of the story."""

        def has_reached():
            with suppress(*UNREACHABLE):
                times = self.reader.shards().values()
                has_all = len(times) == CountingSettings().shards
                return has_all and min(times) >= PLAN.start + 60 * minute

        eventually(has_reached)

    def boards(self):
        packed = self.reader.packed_boards(list(self.reader.stamps()))
        return {region: msgpack.decode(board, type=Board) for region, board in packed.items()}

    def tables(self, database=None):
        history = self.history.model_copy(update={"database": database or self.history.database})
        with open_history(history) as tables:
            return reading.episodes(tables), reading.snapshots(tables)

    def assert_ends_as(self, outcome):
        self.await_minute(PLAN.seconds / 60)
        assert self.boards() == outcome.boards
        assert {key: self.reader.detail(*key) for key in outcome.details} == outcome.details
        with suppress(TimeoutError):
            eventually(lambda: self.tables() == (outcome.episodes, outcome.snapshots), 60)
        assert self.tables() == (outcome.episodes, outcome.snapshots)
        assert not self.went_back

    def _watch_times(self):
        latest = {}
        while not self._closing.is_set():
            with suppress(*UNREACHABLE):
                for region, stamp in self.reader.stamps().items():
                    if stamp.as_of < latest.get(region, 0):
                        self.went_back.append((region, latest[region], stamp.as_of))
                    latest[region] = stamp.as_of
            time.sleep(0.05)
