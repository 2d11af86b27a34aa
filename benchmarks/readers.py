"""What each format costs to read, and how much slower than the native record it makes a replay.

A replay is taken as reading plus the job's steps with no Flink, in CPU time. Flink adds the same
to every format, so the real ratios are nearer to 1.
"""

import time
from collections import deque
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from benchmarks.formats import FORMATS, write
from jobs.dataflow import JobSettings
from jobs.direct import boards
from jobs.reading.files import read_posts
from jobs.reading.order import in_time_order
from jobs.reading.report import Report
from jobs.simulator.stream import Plan, Simulation
from udfs.posts.record import Kind

RATE, SECONDS = 6000, 60  # The stream that the job is timed on. Readers get the first of it.
START = 1_773_489_600  # A 14th of March, so that a date shows which part is its day.
TRIES = 2


def cpu_seconds(work: Callable[[], Iterable[object]]) -> float:
    def once() -> float:
        start = time.process_time()
        deque(work(), maxlen=0)
        return time.process_time() - start

    return min(once() for _ in range(TRIES))


def read(path: Path, settings: JobSettings) -> Iterable[pl.DataFrame]:
    return in_time_order(read_posts([path], Report(), settings.input, settings.places))


def main(count: int = 60_000) -> None:
    settings = JobSettings.load()
    plan = Plan(rate=RATE, seconds=SECONDS, start=START)
    stream = list(Simulation(plan).frames())
    posts = pl.concat(stream).filter(kind=Kind.POST).head(count)
    job = cpu_seconds(lambda: boards(stream, settings)) * len(posts) / sum(map(len, stream))
    print(f"{len(posts):,} posts; the job's steps take {job / len(posts) * 1e6:.1f} µs a post")
    print(f"{'format':20}{'bytes a post':>14}{'µs a post':>12}{'replay, to native':>20}")
    seconds: dict[str, float] = {}
    with TemporaryDirectory() as folder:
        path = Path(folder, "posts")
        for name in FORMATS:
            write(name, posts, path)
            seconds[name] = cpu_seconds(partial(read, path, settings))
            size, micros = path.stat().st_size / len(posts), seconds[name] / len(posts) * 1e6
            ratio = (seconds[name] + job) / (seconds["native"] + job)
            print(f"{name:20}{size:14,.0f}{micros:12.1f}{ratio:19.2f}x", flush=True)
