"""The job's source: a Kafka topic, as the parcels that the graph takes."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import polars as pl
from msgspec import msgpack
from pyflink.common import Row, Types
from pyflink.datastream import (
    DataStream,
    KeyedProcessFunction,
    KeyedStream,
    StreamExecutionEnvironment,
)
from pyflink.datastream.state import ListStateDescriptor, ValueStateDescriptor

from jobs.dataflow import JobSettings
from jobs.kafka.arrivals import Refusal, admit
from jobs.kafka.batches import FEW_LINES, batch_type, line_batches
from jobs.kafka.connection import MAX_RECORD_BYTES
from jobs.kafka.sender import Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Onwards, Span
from jobs.metrics import GROUP, Counter
from jobs.operators import address, addressed_type, by_key, bytes_type, shard_keys
from jobs.stack import tools
from udfs.clock import MS_PER_TICK
from udfs.intake import intake
from udfs.posts.parser import Parser
from udfs.posts.record import Kind

LINES_AT_ONCE = 16_384
COUNTERS = Counter.POSTS, Counter.NOTICES, Counter.REJECTS, Counter.LATE_POSTS, Counter.FUTURE_POSTS


def read_topic(
    env: StreamExecutionEnvironment, kafka: KafkaSettings, span: Span, settings: JobSettings
) -> DataStream:
    """Only a live job writes dead letters: whatever a bounded one refuses has had its letter."""
    env.add_jars(tools.kafka_connector().as_uri())
    reader = Reader(
        kafka, settings, shard_keys(settings.counting.shards), isinstance(span, Onwards)
    )
    batches = line_batches(env, kafka, span)
    keyed = KeyedStream(by_key(batches)._j_data_stream, batch_type(), batches)
    return keyed.process(reader, addressed_type()).uid("read").name("read")


class Reader(KeyedProcessFunction):  # type: ignore[misc]
    """Reading has a fixed cost, so small batches wait in state for the watermark, and share it."""

    def __init__(
        self, kafka: KafkaSettings, settings: JobSettings, keys: Sequence[int], posts_letters: bool
    ) -> None:
        self._kafka, self._settings, self._keys = kafka, settings, keys
        self._posts_letters = posts_letters

    def open(self, runtime: Any) -> None:
        self._waiting = runtime.get_list_state(ListStateDescriptor("waiting", bytes_type()))
        self._open_tick = runtime.get_state(ValueStateDescriptor("open tick", Types.LONG()))
        self._parser = Parser(self._settings.input, self._settings.places)
        metrics = runtime.get_metrics_group().add_group(GROUP)
        self._counters = {name: metrics.counter(name.value) for name in COUNTERS}

    def close(self) -> None:
        if "_dead_letters" in vars(self):
            self._dead_letters.close()

    def process_element(self, batch: Row, context: Any) -> Iterator[Row]:
        tick, lines = batch
        if len(lines) >= FEW_LINES:
            yield from self._read(lines, pl.repeat(tick, len(lines), eager=True))
        else:
            self._waiting.add(msgpack.encode((tick, lines)))
            context.timer_service().register_event_time_timer((tick + 1) * MS_PER_TICK - 1)

    def on_timer(self, _: int, context: Any) -> Iterator[Row]:
        # Only lines that went round the window can be from a tick that is over.
        earliest = self._open_tick.value() or 0
        self._open_tick.update(
            min(context.timer_service().current_watermark() + 1, 2**62) // MS_PER_TICK
        )
        ticks: list[int] = []
        lines: list[bytes] = []
        for packed in self._waiting.get():
            tick, more = msgpack.decode(packed)
            ticks += [max(tick, earliest)] * len(more)
            lines += more
            if len(lines) >= LINES_AT_ONCE:
                yield from self._read(lines, pl.Series(ticks))
                ticks, lines = [], []
        if lines:
            yield from self._read(lines, pl.Series(ticks))
        self._waiting.clear()

    def _read(self, lines: Sequence[bytes], ticks: pl.Series) -> Iterator[Row]:
        records, refusals = admit(self._parser, lines, ticks, self._kafka.grace_seconds)
        posts = int((records["kind"] == Kind.POST).sum())
        self._counters[Counter.POSTS].inc(posts)
        self._counters[Counter.NOTICES].inc(records.height - posts)
        for refusal in refusals:
            self._counters[refusal.kind].inc()
        if refusals and self._posts_letters:
            self._post_letters(lines, refusals)
        for parcel in intake(records, self._settings.trust, self._settings.counting.shards):
            yield address(parcel, self._keys)

    def _post_letters(self, lines: Sequence[bytes], refusals: Sequence[Refusal]) -> None:
        """At least once: they are on the broker before a checkpoint can pass their records."""
        for line, cause in {refusal.line: refusal.cause for refusal in refusals}.items():
            self._dead_letters.send(lines[line][:MAX_RECORD_BYTES], cause=cause)
        self._dead_letters.flush()

    @cached_property
    def _dead_letters(self) -> Sender:
        return Sender(self._kafka, self._kafka.dead_letter_topic)
