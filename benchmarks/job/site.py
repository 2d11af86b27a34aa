"""A production set-up on loopback: Kafka, a standalone Flink cluster, Redis and ClickHouse."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import psutil

from benchmarks.job.peer import PARALLELISM
from jobs.stack.clickhouse import clickhouse_server
from jobs.stack.flink import LocalCluster
from jobs.stack.kafka import kafka_server
from jobs.stack.redis import redis_server
from jobs.stack.service import variables

PYTHON_WORKERS = "Python workers"


@dataclass
class Site:
    folder: Path

    def use(self, name: str) -> None:
        """From now on, a topic and stores of that name."""
        names = dict.fromkeys(("kafka.topic", "redis.prefix", "history.database"), name)
        os.environ.update(variables(names))

    def cpu_seconds(self) -> Counter[str]:
        """So far, of all that runs below this process."""
        spent: dict[str, float] = {"Flink's JVMs": 0, PYTHON_WORKERS: 0, "other servers": 0}
        for process in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                is_flink = any("org.apache.flink.runtime" in part for part in process.cmdline())
                is_python = "python" in process.name()
                kind = "Flink's JVMs" if is_flink else PYTHON_WORKERS if is_python else None
                spent[kind or "other servers"] += sum(process.cpu_times()[:2])
        return Counter({kind: round(seconds) for kind, seconds in spent.items()})


@contextmanager
def running_cluster(folder: Path, options: Mapping[str, str] | None = None) -> Iterator[str]:
    """Gives its address. `options` go over those of flink-conf/."""
    flink = LocalCluster(folder, options=options)
    with flink.job_manager(), flink.task_manager(PARALLELISM):
        yield flink.url


@contextmanager
def running_site() -> Iterator[Site]:
    """Settings lead to it for as long as it runs."""
    with ExitStack() as running:
        start = running.enter_context
        folder = Path(start(TemporaryDirectory(prefix="groundswell-")))
        start(patch.dict(os.environ, PYTHONPATH=str(Path.cwd())))
        settings = {
            "kafka.servers": start(kafka_server(folder / "kafka")).url,
            "redis.url": start(redis_server(folder / "redis")).url,
            "history.url": start(clickhouse_server(folder / "clickhouse")).url,
            "flink.url": start(running_cluster(folder / "flink")),
            "flink.state": folder / "state",
            "flink.parallelism": PARALLELISM,
            "moderation.log": folder / "decisions.jsonl",
        }
        os.environ.update(variables(settings))
        yield Site(folder)
