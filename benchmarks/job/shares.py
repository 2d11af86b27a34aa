"""Where the job's Python time goes: by step, and by subtask at each parallelism.

The steps run here without Flink, a tick at a time as they do live, and each shard is timed. Flink
gives a subtask a run of neighbouring shards, so its CPU time is the sum of theirs.
"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import Any

import numpy as np

from benchmarks.job.sizing import MOST_UNEVEN
from benchmarks.printing import table, target
from jobs.dataflow import JobSettings, warm_up
from jobs.direct import Engine
from jobs.reading.order import in_time_order
from jobs.simulator.stream import Plan, Simulation
from udfs.compiled import Array
from udfs.parcels import Delivery, Step
from udfs.posts import native
from udfs.posts.parser import Parser


class Stopwatch:
    def __init__(self, shards: int) -> None:
        self.seconds: dict[str, Array] = defaultdict(lambda: np.zeros(shards))
        self.posts = 0

    @contextmanager
    def on(self, step: str, shard: int) -> Iterator[None]:
        started = time.process_time()
        yield
        self.seconds[step][shard] += time.process_time() - started

    def by_subtask(self, parallelism: int) -> Array:
        """Seconds a post."""
        by_shard = np.sum(list(self.seconds.values()), axis=0) / self.posts
        return np.asarray(by_shard.reshape(parallelism, -1).sum(axis=1))


@dataclass
class _Timed:
    step: Step
    name: str
    shard: int
    watch: Stopwatch

    def advance(self, delivery: Delivery) -> Iterable[Any]:
        with self.watch.on(self.name, self.shard):
            return list(self.step.advance(delivery))


def measure(*plans: Plan) -> list[Stopwatch]:
    """The streams take turns, a tick each, as a machine's speed drifts."""
    settings = JobSettings.load()
    warm_up()  # Or the first stream alone would pay for loading kernels and models.
    watches = [Stopwatch(settings.counting.shards) for _ in plans]
    runs = [_ticks(settings, plan, watch) for plan, watch in zip(plans, watches, strict=True)]
    list(zip_longest(*runs))
    return watches


def _ticks(settings: JobSettings, plan: Plan, watch: Stopwatch) -> Iterator[None]:
    engine, parser = Engine(settings), Parser(settings.input, settings.places)
    steps: dict[str, list[Any]] = engine.steps
    for name, own in steps.items():
        own[:] = [_Timed(step, name, shard, watch) for shard, step in enumerate(own)]
    for turn, tick in enumerate(in_time_order(Simulation(plan).frames(), frame_rows=1)):
        lines = native.lines(tick)
        with watch.on("parse", turn % settings.counting.shards):
            records = parser.parse(lines).posts
        engine.advance(records)
        watch.posts += len(records)
        yield


def main(plan: Plan) -> None:
    usual, hot = measure(plan, replace(plan, hot_share=0.5))
    micros = {name: 1e6 * seconds.sum() / usual.posts for name, seconds in usual.seconds.items()}
    rows = ([name, f"{m:.1f}", f"{m / sum(micros.values()):.0%}"] for name, m in micros.items())
    table("Each step's CPU time", ["step", "µs a post", "share"], rows)

    cost = hot.by_subtask(1)[0] / usual.by_subtask(1)[0]
    print(f"  With one hashtag in half of the posts, a post takes {cost:.2f}x the CPU time.")

    def uneven(watch: Stopwatch, parallelism: int) -> float:
        subtasks = watch.by_subtask(parallelism)
        return float(subtasks.max() / subtasks.mean())

    table(
        "The busiest subtask",
        ["parallelism", "µs a post", "to its share", "with a hot tag"],
        (
            [
                n,
                f"{1e6 * usual.by_subtask(n).max():.1f}",
                *(f"{uneven(w, n):.2f}" for w in (usual, hot)),
            ]
            for n in (1, 2, 4, 8)
        ),
    )
    worst = max(uneven(watch, 8) for watch in (usual, hot))
    target(f"no subtask over {MOST_UNEVEN}x its share: {worst:.2f}", worst <= MOST_UNEVEN)
