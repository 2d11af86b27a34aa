"""The one Flink operator that runs every step, and the keys that carry parcels to it.

A shard's keyed state is a snapshot of its step, and a journal of the parcels that came after. The
step on `self` is only a cache of those two. So a tick writes just what it received, and a new
snapshot is taken once the journal has outgrown the last.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import msgspec
from pyflink.common import Row, Types
from pyflink.datastream import DataStream, KeyedProcessFunction, KeyedStream, OutputTag
from pyflink.datastream.state import ListStateDescriptor, ValueStateDescriptor
from pyflink.java_gateway import get_gateway

from jobs.allocation import tune_for_batches
from jobs.dataflow import STAGES, JobSettings, Stage
from jobs.mail import Mail
from udfs.clock import MS_PER_TICK
from udfs.errors import UserError
from udfs.inbox import Inbox, journal_room
from udfs.parcels import Parcel

STATE_FORMAT = 5
_LONGEST_JOURNAL = 4_000  # Parcels. A slow stream's are small, but each takes time to read back.


def bytes_type() -> Any:
    return Types.PRIMITIVE_ARRAY(Types.BYTE())


def addressed_type() -> Any:
    """A shard's key, and a packed parcel or update."""
    return Types.ROW([Types.INT(), bytes_type()])


def shard_keys(shards: int) -> list[int]:
    """For each shard, a key that Flink puts in the key group of that number: an even spread."""
    jvm = get_gateway().jvm
    group_of = jvm.org.apache.flink.runtime.state.KeyGroupRangeAssignment.assignToKeyGroup
    row, keys = jvm.org.apache.flink.types.Row(1), dict[int, int]()
    for key in count():
        row.setField(0, key)
        keys.setdefault(group_of(row, shards), key)
        if len(keys) == shards:
            break
    return [keys[shard] for shard in range(shards)]


def by_key(addressed: DataStream) -> KeyedStream:
    """Like `key_by`, but in the JVM: that would send every parcel through Python once more."""
    key_type = Types.ROW([Types.INT()]).get_java_type_info()
    keyed = addressed._j_data_stream.keyBy(get_gateway().jvm.KeyByKeySelector(), key_type)
    return KeyedStream(keyed, bytes_type(), addressed)


def address(parcel: Parcel, keys: Sequence[int]) -> Row:
    return Row(keys[parcel.shard], parcel.pack())


def parcels_for(stage: Stage, sender: DataStream) -> DataStream:
    """Like `get_side_output`, without the Python step that it adds."""
    tag = _exit_to(stage).get_java_output_tag()
    return DataStream(sender._j_data_stream.getSideOutput(tag))


def _exit_to(stage: Stage) -> OutputTag:
    return OutputTag(stage.name, addressed_type())


class _Marks(msgspec.Struct):
    format: int
    counting: dict[str, Any]
    done: int = 0


@dataclass
class _Shard:
    number: int
    inbox: Inbox
    snapshot_bytes: int
    journal_bytes: int
    journal_parcels: int
    alarm: int | None = None  # The tick of a timer that is known to be set.

    def wake_after(self, tick: int, context: Any) -> None:
        """Each timer is a message to the JVM, and one that fires sets the next."""
        if self.alarm is None or tick < self.alarm:
            context.timer_service().register_event_time_timer((tick + 1) * MS_PER_TICK - 1)
            self.alarm = tick

    @property
    def needs_snapshot(self) -> bool:
        is_large = self.journal_bytes > journal_room(self.snapshot_bytes)
        return is_large or self.journal_parcels > _LONGEST_JOURNAL


class StepOperator(KeyedProcessFunction):  # type: ignore[misc]
    """Parcels leave by a side output for each stage that takes them; updates by the main one."""

    def __init__(
        self, stage: Stage, settings: JobSettings, keys: Sequence[int], mail: Mail
    ) -> None:
        self._stage, self._settings, self._keys, self._mail = stage, settings, keys, mail

    def open(self, runtime: Any) -> None:
        tune_for_batches()
        self._snapshot = runtime.get_state(ValueStateDescriptor("snapshot", bytes_type()))
        self._journal = runtime.get_list_state(ListStateDescriptor("journal", bytes_type()))
        self._marks = runtime.get_state(ValueStateDescriptor("marks", bytes_type()))
        self._shards: dict[int, _Shard] = {}
        self._counting = self._settings.counting.model_dump(mode="json")
        later = STAGES[STAGES.index(self._stage) + 1 :]
        self._exits = [(stage.takes, _exit_to(stage)) for stage in later]
        metrics = runtime.get_metrics_group().add_group("groundswell")
        metrics.gauge(f"{self._stage.name}_state_bytes", self._state_bytes)
        self._cpu_ms = metrics.counter(f"{self._stage.name}_cpu_ms")

    def process_element(self, sent: bytes, context: Any) -> None:
        shard = self._shard(context)
        parcel = self._mail.receive(shard.number, sent)
        admitted = shard.inbox.admit(parcel)
        self._journal.add(sent if admitted is parcel else admitted.pack())
        shard.journal_bytes += len(sent)
        shard.journal_parcels += 1
        shard.wake_after(admitted.first_tick, context)

    def on_timer(self, _: int, context: Any) -> Iterator[Any]:
        shard, began = self._shard(context), time.thread_time()
        until = min((context.timer_service().current_watermark() + 1) // MS_PER_TICK - 1, 2**31 - 1)
        shard.alarm = None
        if (first := shard.inbox.next_tick) is not None and first <= until:
            yield from self._send(shard.inbox.work(until))
            self._mark(shard.inbox.done)
        if (first := shard.inbox.next_tick) is not None:
            shard.wake_after(first, context)
        if shard.needs_snapshot or self._mail.is_full(shard.number):
            self._take_snapshot(shard)
        self._cpu_ms.inc(round(1000 * (time.thread_time() - began)))

    def _send(self, outputs: Iterable[Any]) -> Iterator[Any]:
        rows, sent = None, b""
        for output in outputs:
            if not isinstance(output, Parcel):
                yield Row(self._keys[output.shard], msgspec.msgpack.encode(output))
                continue
            if output.rows is not rows:  # What goes to every shard is packed once.
                rows, sent = output.rows, self._mail.send(output)
            row = Row(self._keys[output.shard], sent)
            yield from ((tag, row) for takes, tag in self._exits if output.cargo in takes)

    def _shard(self, context: Any) -> _Shard:
        key = context.get_current_key()
        if key not in self._shards:
            self._shards[key] = self._restore(self._keys.index(key))
        return self._shards[key]

    def _restore(self, number: int) -> _Shard:
        done = 0
        if saved := self._marks.value():
            marks = msgspec.msgpack.decode(saved, type=_Marks)
            if marks.format != STATE_FORMAT:
                raise UserError(f"saved state has format {marks.format}, not {STATE_FORMAT}")
            self._settings.counting.require_same(marks.counting)
            done = marks.done
        self._mark(done)
        inbox = Inbox(number, self._stage.make(number, self._settings))
        snapshot, journal = self._snapshot.value(), [bytes(p) for p in self._journal.get()]
        inbox.restore(snapshot, [self._mail.receive(number, sent) for sent in journal], done)
        return _Shard(number, inbox, len(snapshot or b""), sum(map(len, journal)), len(journal))

    def _mark(self, done: int) -> None:
        self._marks.update(msgspec.msgpack.encode(_Marks(STATE_FORMAT, self._counting, done)))

    def _take_snapshot(self, shard: _Shard) -> None:
        snapshot = shard.inbox.save()
        self._snapshot.update(snapshot)
        self._journal.clear()
        self._mail.release(shard.number)
        shard.snapshot_bytes, shard.journal_bytes, shard.journal_parcels = len(snapshot), 0, 0

    def _state_bytes(self) -> int:
        return sum(shard.snapshot_bytes + shard.journal_bytes for shard in self._shards.values())
