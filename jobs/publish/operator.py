"""The Flink operators at the end of the graph, keyed by region shard.

Delivery is at least once. Every write is an absolute value under a key that the posts determine,
so the repeats after a restart change nothing.
"""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from msgspec import msgpack
from pyflink.common import Types
from pyflink.datastream import KeyedProcessFunction, RuntimeContext, TimeDomain
from pyflink.datastream.state import MapStateDescriptor, ValueStateDescriptor

from jobs.metrics import GROUP, Counter, Gauge
from jobs.operators import bytes_type
from jobs.publish.courier import Courier
from jobs.publish.latest import LatestBoards
from jobs.publish.outbox import LOAD_BYTES, Outbox
from jobs.publish.showcase import Showcase
from jobs.publish.state import ByteMap, Progress, pack, unpack
from sinks.history.rows import Rows, rows_of
from sinks.history.settings import HistorySettings
from sinks.redis.settings import RedisSettings
from udfs.ranking.board import Board, Update

END_OF_INPUT = 2**63 - 2  # A timer that only the final watermark fires.
ARCHIVE_SECONDS = 7 * 24 * 3600  # Boards that are made this long after their time do not age.

log = logging.getLogger(__name__)


class _Historian(KeyedProcessFunction):  # type: ignore[misc]
    """What both operators do: remember each region's board, and queue its history."""

    _courier: Courier

    def open(self, context: RuntimeContext) -> None:
        def byte_map(name: str) -> ByteMap:
            state: ByteMap = context.get_map_state(
                MapStateDescriptor(name, Types.STRING(), bytes_type())
            )
            return state

        self._saved_progress = context.get_state(ValueStateDescriptor("progress", bytes_type()))
        self._latest = LatestBoards(byte_map("boards"), byte_map("details"))
        self._entries = byte_map("outbox")

    @contextmanager
    def _shard(self) -> Iterator[tuple[Progress, Outbox]]:
        saved = self._saved_progress.value()
        progress = unpack(saved, Progress) if saved else Progress()
        yield progress, Outbox(self._entries, progress)
        self._saved_progress.update(pack(progress))

    def _record(self, boards: Iterable[Board], outbox: Outbox, context: Any) -> None:
        if rows := Rows.joined(rows_of(board, self._latest.replace(board)) for board in boards):
            outbox.add(rows)
            context.timer_service().register_event_time_timer(END_OF_INPUT)

    def _empty(self, shard: int, outbox: Outbox) -> None:
        """Deliver it all now, or raise."""
        while outbox:
            self._courier.take(shard, outbox.load())
            self._courier.deliver()
            outbox.forget_before(self._courier.delivered(shard))


class Publisher(_Historian):
    """For the live job. Neither store can hold it up."""

    def __init__(self, redis: RedisSettings, history: HistorySettings, shards: int) -> None:
        self._redis, self._history = redis, history
        self._outbox_limit = history.outbox_megabytes * 1e6 / shards

    def open(self, context: RuntimeContext) -> None:
        super().open(context)
        self._showcase = Showcase(self._redis)
        self._courier = Courier(self._history, self._showcase.decisions)
        self._courier.start()
        self._seen: dict[int, Progress] = {}
        self._measure(context.get_metrics_group().add_group(GROUP))

    def close(self) -> None:
        self._courier.stop()

    def process_element(self, packed: bytes, context: Any) -> None:
        update = msgpack.decode(packed, type=Update)
        with self._shard() as (progress, outbox):
            progress.shard = update.shard
            self._record(update.boards, outbox, context)
            if dropped := outbox.shed(self._outbox_limit):
                self._dropped.inc(dropped)
                log.error("History was dropped (history.outbox_megabytes): backfill the outage")
            progress.is_live = time.time() - update.as_of < ARCHIVE_SECONDS
            self._showcase.show(update, progress.as_of, self._latest, progress.is_live)
            progress.as_of = update.as_of
        self._seen[update.shard] = progress
        self._boards.inc(len(update.boards))
        self._set_timer(context)

    def on_timer(self, _: int, context: Any) -> Iterable[bytes]:
        """By the wall clock, so that both stores catch up even when no post arrives."""
        with self._shard() as (progress, outbox):
            shard = progress.shard
            if context.time_domain() == TimeDomain.EVENT_TIME:
                self._empty(shard, outbox)
            no_news = Update(shard, progress.as_of, [])
            self._showcase.show(no_news, progress.as_of, self._latest, progress.is_live)
            has_room = self._courier.has_room(shard)
            outbox.forget_before(self._courier.delivered(shard))
            if has_room and outbox:
                self._courier.take(shard, outbox.load())
        self._seen[shard] = progress
        self._set_timer(context)
        return ()

    def _set_timer(self, context: Any) -> None:
        period = round(1000 * self._history.flush_seconds)
        next_beat = (int(1000 * time.time()) // period + 1) * period
        context.timer_service().register_processing_time_timer(next_beat)

    def _measure(self, group: Any) -> None:
        self._boards = group.counter(Counter.BOARDS.value)
        self._dropped = group.counter(Counter.HISTORY_DROPPED.value)
        seen = self._seen.values()
        gauges = {
            Gauge.BOARD_AGE_SECONDS: lambda: max(
                (int(time.time()) - p.as_of for p in seen), default=0
            ),
            Gauge.OUTBOX_BYTES: lambda: sum(progress.outbox_bytes for progress in seen),
            Gauge.HISTORY_FAILURES: lambda: self._courier.failures,
            Gauge.REDIS_FAILURES: lambda: self._showcase.failures,
            Gauge.REDIS_REFILLS: lambda: self._showcase.refills,
        }
        for name, read in gauges.items():
            group.gauge(name.value, read)


class Drafter(_Historian):
    """For a backfill. It knows nothing of Redis, and waits for ClickHouse or fails."""

    def __init__(self, history: HistorySettings, draft: str, horizon: int) -> None:
        self._history, self._draft = history, draft
        self._horizon = horizon  # Later boards come from ticks that were read only in part.

    def open(self, context: RuntimeContext) -> None:
        super().open(context)
        self._courier = Courier(self._history, draft=self._draft)

    def process_element(self, packed: bytes, context: Any) -> None:
        update = msgpack.decode(packed, type=Update)
        with self._shard() as (progress, outbox):
            progress.shard = update.shard
            self._record((b for b in update.boards if b.as_of <= self._horizon), outbox, context)
            if progress.outbox_bytes > LOAD_BYTES:
                self._empty(update.shard, outbox)

    def on_timer(self, _: int, context: Any) -> Iterable[bytes]:
        with self._shard() as (progress, outbox):
            self._empty(progress.shard, outbox)
        return ()
