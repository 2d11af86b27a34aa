"""Holds a shard's parcels until their ticks are complete, then gives them to its step."""

from collections.abc import Iterable
from typing import Any

import msgspec
import polars as pl
import zstandard

from udfs.parcels import Parcel, Step, compress, deliver, split

_SMALLEST_JOURNAL, _LARGE_JOURNAL = 8 << 20, 32 << 20  # Bytes.


def journal_room(snapshot_bytes: int) -> int:
    """The bytes of parcels to keep after a snapshot, before the next one is worth its cost."""
    return max(_SMALLEST_JOURNAL, min(2 * snapshot_bytes, _LARGE_JOURNAL), snapshot_bytes)


class Inbox:
    def __init__(self, shard: int, step: Step) -> None:
        self._shard, self._step = shard, step
        self._waiting: list[Parcel] = []
        self.done = 0  # The last tick that the step has worked through.

    @property
    def next_tick(self) -> int | None:
        return min((parcel.first_tick for parcel in self._waiting), default=None)

    def admit(self, parcel: Parcel) -> Parcel:
        """Returns the parcel as it was admitted: rows for a finished tick move to the next one.

        That happens only after a restart, when the source has forgotten how far time had come.
        """
        if parcel.first_tick <= self.done:
            rows = parcel.rows.with_columns(pl.col("tick").clip(lower_bound=self.done + 1))
            parcel = parcel._replace(rows=rows)
        self._waiting.append(parcel)
        return parcel

    def work(self, until: int) -> Iterable[Any]:
        """The step's output for all ticks up to `until`."""
        due, later = split(deliver(self._waiting), until)
        self._waiting = [Parcel(cargo, self._shard, rows) for cargo, rows in later.items()]
        if not due:
            return ()
        self.done = max(int(rows["tick"].to_numpy().max()) for rows in due.values())
        return self._step.advance(due)

    def save(self) -> bytes:
        saved = msgspec.msgpack.encode([self._step.save(), [p.pack() for p in self._waiting]])
        return compress(saved)

    def restore(self, snapshot: bytes | None, journal: Iterable[Parcel], done: int) -> None:
        """From what `save` gave, and the parcels that were admitted since."""
        waiting: list[bytes] = []
        if snapshot:
            saved, waiting = msgspec.msgpack.decode(zstandard.decompress(snapshot))
            self._step.restore(saved)
        self._waiting = [*(Parcel.unpack(self._shard, packed) for packed in waiting), *journal]
        for _ in self.work(done):
            pass  # This output was sent before the checkpoint.
        self.done = done
