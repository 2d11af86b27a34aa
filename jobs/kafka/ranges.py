"""From a range of times or of offsets to what must be read for it. Times are epoch seconds."""

import time
from dataclasses import dataclass

from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Between, Offsets
from jobs.kafka.topic import Topic
from udfs.clock import SECONDS_PER_TICK
from udfs.errors import UserError

Edge = int | Offsets | None  # A time, an offset in each partition, or the topic's own end.


@dataclass(frozen=True)
class Range:
    """Boards after `since` and up to `until`, made from the whole ticks in `span`."""

    since: int
    until: int
    span: Between
    begins: int  # Where the records of `span` begin. Up to `since` they only warm baselines.
    horizon: int  # Where they end. After `until` they only show when episodes end.


def plan_range(
    topic: Topic, kafka: KafkaSettings, first: Edge, last: Edge, warm_up: int, run_out: int
) -> Range:
    """The range is cut down to what the topic holds."""
    oldest, newest = topic.start(), topic.end()
    first, last = _checked(first, oldest, newest), _checked(last, oldest, newest)
    if isinstance(last, int):
        end = topic.offsets_past(
            1000 * (last + run_out + kafka.disorder_seconds + SECONDS_PER_TICK)
        )
    else:
        end = last or newest
    horizon = _horizon(topic, end, newest, kafka)

    if isinstance(first, int):
        since, start = first, topic.offsets_at(1000 * _tick_start(first - warm_up))
    else:
        start = first or oldest
        since = _tick_start(min(topic.times_at(start).values(), default=0) // 1000)
        if warm_up:
            earlier = topic.offsets_at(1000 * _tick_start(since - warm_up))
            start = {partition: min(start[partition], earlier[partition]) for partition in start}
    begins = _beginning(topic, start, oldest)

    since, until = max(since, begins), min(last, horizon) if isinstance(last, int) else horizon
    span = Between(start, {p: max(end[p], start[p]) for p in end}, latest=int(time.time()))
    if not span.records or since >= until:
        raise UserError(f"topic {kafka.topic} has no posts in that range")
    return Range(since, until, span, begins, horizon)


def _horizon(topic: Topic, end: Offsets, newest: Offsets, kafka: KafkaSettings) -> int:
    """The end of the last tick to which nothing after `end` can belong."""
    cut = {partition: offset for partition, offset in end.items() if offset < newest[partition]}
    reached = min([topic.stream_time(newest) or 0, *topic.times_at(cut).values()])
    return _tick_start(reached // 1000 - kafka.disorder_seconds)


def _beginning(topic: Topic, start: Offsets, oldest: Offsets) -> int:
    """When the records from `start` begin. Retention may have cut some partitions later."""
    times = topic.times_at(start)
    trimmed = [at for partition, at in times.items() if 0 < oldest[partition] == start[partition]]
    if trimmed:
        return _tick_start(max(trimmed) // 1000) + SECONDS_PER_TICK
    return _tick_start(min(times.values(), default=0) // 1000)


def _checked(edge: Edge, oldest: Offsets, newest: Offsets) -> Edge:
    if not isinstance(edge, dict):
        return edge
    for partition, offset in edge.items():
        if partition not in oldest:
            raise UserError(f"the topic has no partition {partition}")
        if not oldest[partition] <= offset <= newest[partition]:
            held = f"{oldest[partition]} to {newest[partition]}"
            raise UserError(f"partition {partition} has no offset {offset}: it holds {held}")
    if missing := [p for p in oldest if p not in edge and oldest[p] < newest[p]]:
        raise UserError(f"no offset is given for partition {missing[0]}")
    return oldest | edge


def _tick_start(second: int) -> int:
    return second - second % SECONDS_PER_TICK
