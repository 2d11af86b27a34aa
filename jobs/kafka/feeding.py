"""Files onto the topic, at full speed or paced. Times are in epoch milliseconds."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

import polars as pl

from jobs.kafka.pacemaker import now_ms
from jobs.kafka.sender import NO_TIME, Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.topic import create_topics, open_topic, require_keeps
from jobs.reading.order import in_time_order
from udfs.clock import MS_PER_TICK
from udfs.errors import UserError
from udfs.posts import native
from udfs.posts.record import Kind

BEAT_SECONDS = 1.0
SLICE_ROWS = 10_000  # The most that the producer holds unacknowledged.


@dataclass(frozen=True, kw_only=True)
class Pace:
    speed: float | None = None  # Seconds of posts in a second. None is as fast as can be.
    to_present: bool = False  # Move all times, so that the last post is sent at its own time.
    closes: bool = True  # End the last tick. Without that, another feed can carry it on.


def feed(
    batches: Iterable[pl.DataFrame],
    kafka: KafkaSettings,
    pace: Pace,
    on_sent: Callable[[int], None] = lambda so_far: None,
    warn: Callable[[str], None] = lambda warning: None,
) -> None:
    """Send `POSTS` in time order, each under its own time. Returns when the brokers have all."""
    create_topics(kafka)
    frames, first, last = _sorted(batches, latest=now_ms() + 1000 * kafka.grace_seconds)
    end = (last // MS_PER_TICK + 1) * MS_PER_TICK + 1000 * kafka.disorder_seconds
    shift = _shift_to_present(first, end, pace.speed) if pace.to_present else 0
    first, last, end = first + shift, last + shift, end + shift
    require_keeps(kafka, first)
    with open_topic(kafka) as topic:
        if (behind := (topic.stream_time() or 0) - first) > 1000 * kafka.grace_seconds:
            warn(f"the topic is {behind // 1000:,} s past the first post: the late won't count")

    with closing(Sender(kafka, kafka.topic)) as sender:
        # Idle partitions rejoin the job's clock before any one of them can run ahead with it.
        sender.beat(first)
        sender.flush()
        clock = _Clock(sender, first, pace.speed)
        time.sleep(BEAT_SECONDS)
        sent = 0
        for frame in (part for whole in frames for part in whole.iter_slices(SLICE_ROWS)):
            moved = frame.with_columns(pl.col("time", "account_created") + shift)
            for line, stamp in zip(native.lines(moved), moved["time"].to_list(), strict=True):
                clock.wait_for(min(stamp, last))
                sender.send(line, stamp if stamp <= last else NO_TIME)
            sender.flush()
            on_sent(sent := sent + frame.height)
        if pace.closes:
            clock.wait_for(end)
            sender.beat(end)
        sender.flush()


class _Clock:
    """The time of a paced stream. Heartbeats carry it across the gaps between posts."""

    def __init__(self, sender: Sender, first: int, speed: float | None) -> None:
        self._sender, self._first, self._speed = sender, first, speed
        self._started = self._beat_at = time.monotonic()

    def wait_for(self, moment: int) -> None:
        if self._speed is None:
            return
        due = self._started + (moment - self._first) / 1000 / self._speed
        while (now := time.monotonic()) < due:
            if now >= self._beat_at + BEAT_SECONDS:
                self._beat_at = now
                self._sender.beat(self._first + int(1000 * self._speed * (now - self._started)))
                self._sender.flush()
            else:
                time.sleep(min(due, self._beat_at + BEAT_SECONDS) - now)


def _sorted(
    batches: Iterable[pl.DataFrame], latest: int
) -> tuple[Iterator[pl.DataFrame], int, int]:
    """The frames in order, and the times of the first post and the last that is not too new."""
    ends: list[int] = []

    def noted(frame: pl.DataFrame) -> pl.DataFrame:
        times = frame.filter(pl.col("kind") == Kind.POST, pl.col("time") <= latest)["time"].sort()
        ends.extend([*times.head(1), *times.tail(1)])
        return frame

    frames = in_time_order(map(noted, batches))
    head = next(frames, None)  # Sorting has now seen every batch.
    if head is None or not ends:
        raise UserError("there is no post to send but those dated in the future")
    return chain([head], frames), min(ends), max(ends)


def _shift_to_present(first: int, end: int, speed: float | None) -> int:
    """As late as can be, without any post being sent before its time."""
    lasts = (end - first) / max(speed, 1) if speed else 0
    return now_ms() + int(lasts) - end
