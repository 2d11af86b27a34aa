"""Whether state, Redis and process memory level off, on streams of ever-new topics and accounts.

The steps run without Flink, all shards in one process. State is what they would save.
"""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
import polars as pl
import psutil
import redis

from benchmarks.printing import table, target
from jobs.dataflow import JobSettings
from jobs.direct import Engine
from jobs.simulator.stream import Plan, Simulation
from jobs.stack.redis import redis_server
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from udfs.inbox import Inbox, journal_room

_LOOKS = 4
_BUDGET_MB = 2000


class Trial(NamedTuple):
    plan: Plan
    new_words: int = 0  # In each post. Each also makes a new phrase.


TRIALS = {
    "an hour at 6,000 posts a second": Trial(Plan(rate=6000, seconds=3600, surges=10)),
    "two weeks at 10 a second": Trial(Plan(rate=10, seconds=14 * 86_400, surges=80)),
    "an hour at 500 a second, 32 new topics a post": Trial(Plan(rate=500, seconds=3600), 16),
}


class Use(NamedTuple):
    state: float
    redis: float
    process: float
    with_journals: float  # State, were every journal full at once.


def main() -> None:
    with ProcessPoolExecutor(2, max_tasks_per_child=1) as pool:
        for name, looks in zip(TRIALS, pool.map(measure, TRIALS.values()), strict=True):
            header = ["MB", *(f"{n / _LOOKS:.0%}" for n in range(1, _LOOKS + 1))]
            kinds = zip(Use._fields, zip(*looks, strict=True), strict=True)
            table(name, header, ([kind, *(f"{mb:,.1f}" for mb in used)] for kind, used in kinds))
            growth = max(looks[-1][n] / looks[-2][n] for n in (0, 2)) - 1
            target(f"state and process level off: {growth:+.0%} in the last quarter", growth < 0.1)
            most = max(look.with_journals for look in looks)
            target(f"state, with full journals, under 2 GB: {most:,.0f} MB", most < _BUDGET_MB)


def measure(trial: Trial) -> list[Use]:
    engine, looks, plan = Engine(JobSettings.load()), list[Use](), trial.plan
    with TemporaryDirectory() as folder, redis_server(Path(folder)) as server:
        writer = BoardWriter(RedisSettings(url=server.url))
        client: Any = redis.Redis.from_url(server.url)
        for records in _frames(trial):
            for update in engine.updates(records):
                writer.write(update, live=True)
            done = (records["time"][-1] / 1000 - plan.start + 30) / plan.seconds
            if done * _LOOKS >= len(looks) + 1:
                steps = (step for stage in engine.steps.values() for step in stage)
                snapshots = [len(Inbox(0, step).save()) for step in steps]
                state, process = sum(snapshots), psutil.Process().memory_info().rss
                journals = sum(map(journal_room, snapshots))
                used = state, client.info()["used_memory"], process, state + journals
                looks.append(Use(*(size / 1e6 for size in used)))
    return looks


def _frames(trial: Trial) -> Iterator[pl.DataFrame]:
    rng = np.random.default_rng(0)
    for frame in Simulation(trial.plan).frames():
        numbers = rng.integers(2**40, size=(trial.new_words, len(frame)))
        words = (" w" + pl.Series(column).cast(pl.String) for column in numbers)
        yield frame.with_columns(pl.concat_str("text", *words))
