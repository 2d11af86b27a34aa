"""Counting a range again, exactly and without Flink, to check what was published."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple

import polars as pl
import psutil

from jobs.dataflow import TOPICS, JobSettings
from jobs.direct import Engine
from jobs.kafka.ranges import Range
from jobs.kafka.topic import Topic
from jobs.reading.order import in_time_order
from sinks.history.rows import Snapshot, rows_of
from udfs.counting.rows import ROW
from udfs.posts.parser import Parser
from udfs.posts.record import Kind

TOP = 10
ROWS_A_POST = 256  # Room for each topic of a post in each of its regions, with slots to spare.
LINES_AT_ONCE = 20_000
_EMPTY = 1e-4  # A few topics always miss their slots. In a sketch this empty, they too are exact.


class Minute(NamedTuple):
    as_of: int
    woeid: int
    lang: str


@dataclass(frozen=True)
class Comparison:
    """The top of one board at one minute."""

    minute: Minute
    overlap: float
    only_published: list[str]
    only_recounted: list[str]


def recount(
    topic: Topic, wanted: Range, settings: JobSettings, on_progress: Callable[[float], None]
) -> tuple[list[Snapshot], bool]:
    """The range's snapshots, and whether memory had room for every topic to be counted exactly."""
    roomy = settings.counting.model_copy(update={"rows": _rows_for(wanted, settings)})
    engine, snapshots = Engine(replace(settings, counting=roomy)), []
    for records in in_time_order(_records(topic, wanted, settings, on_progress)):
        for board in (b for update in engine.updates(records) for b in update.boards):
            if wanted.since < board.as_of <= wanted.until:
                snapshots += rows_of(board, ()).snapshots
        reached = records["time"][-1] / 1000 - wanted.begins
        on_progress(0.5 + min(reached / (wanted.horizon - wanted.begins), 1) / 2)
    counters: list[Any] = engine.steps[TOPICS.name]
    return snapshots, all(
        counter.table.sketches.cells.astype(bool).mean() < _EMPTY for counter in counters
    )


def compare(published: Iterable[Snapshot], recounted: Iterable[Snapshot]) -> list[Comparison]:
    """Every board that lists something on either side. One that is missing overlaps by nothing."""
    ours, theirs = _tops(published), _tops(recounted)
    return [
        Comparison(
            minute,
            len(a.keys() & b.keys()) / max(len(a), len(b)),
            [name for key, name in a.items() if key not in b],
            [name for key, name in b.items() if key not in a],
        )
        for minute in sorted({*ours, *theirs})
        for a, b in [(ours[minute], theirs[minute])]
    ]


def _tops(snapshots: Iterable[Snapshot]) -> dict[Minute, dict[int, str]]:
    tops: dict[Minute, dict[int, str]] = defaultdict(dict)
    for line in snapshots:
        if line.rank <= TOP:
            tops[Minute(line.as_of, line.woeid, line.lang)][line.topic_hash] = line.topic
    return tops


def _records(
    topic: Topic, wanted: Range, settings: JobSettings, on_progress: Callable[[float], None]
) -> Iterator[pl.DataFrame]:
    """Each post at its own time, even one that came too late for the live job."""
    parser, read = Parser(settings.input, settings.places), 0
    lines = (r.value for r in topic.read(wanted.span.start, wanted.span.end) if r.value)
    in_span = pl.col("time").is_between(1000 * wanted.begins, 1000 * wanted.horizon, "left")
    while some := list(islice(lines, LINES_AT_ONCE)):
        read += len(some)
        on_progress(read / wanted.span.records / 2)
        yield parser.parse(some).posts.drop("line").filter(in_span | (pl.col("kind") != Kind.POST))


def _rows_for(wanted: Range, settings: JobSettings) -> int:
    """As many exact rows in a shard as could be needed, or as half of the free memory holds."""
    rows = min(
        wanted.span.records * ROWS_A_POST, psutil.virtual_memory().available // 2 // ROW.itemsize
    )
    return max(1 << (rows // settings.counting.shards).bit_length() >> 1, settings.counting.rows)
