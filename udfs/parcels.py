"""What passes between the steps of the job, and what a step is.

A step has one instance a shard. Its output depends only on what it has been given, never on how
that was cut into calls or in what order the parcels of one call came. That is why boards are the
same at any parallelism, and why a step can be rebuilt by giving it its input again.
"""

import io
from collections.abc import Iterable, Iterator, Mapping
from enum import IntEnum
from typing import IO, Any, NamedTuple, Protocol, cast

import polars as pl
import zstandard


class Cargo(IntEnum):
    """What a parcel holds. The numbers are saved in checkpoints."""

    RECORDS = 1  # Posts and notices, by account shard.
    VOICES = 2  # Each post's weighed topics, by topic shard.
    POSTS = 3  # Weighed posts, kept in their account's shard until a surge asks for them.
    REMOVALS = 4  # Deleted posts and accounts, to every shard.
    SUMMONS = 5  # Surges that want to see their posts, to every shard.
    READINGS = 6  # The numbers of surging topics, by region shard.
    WITNESSES = 7  # The posts behind them, by region shard.
    PULSES = 8  # That time has passed, and which regions have warmed up, by region shard.
    CLEARANCES = 9  # Moderators' verdicts, to every shard.


class Parcel(NamedTuple):
    cargo: Cargo
    shard: int
    rows: pl.DataFrame  # Never empty, and always with a column `tick`.

    @property
    def first_tick(self) -> int:
        return cast(int, self.rows["tick"].min())

    def pack(self) -> bytes:
        return bytes([self.cargo]) + compress(pack_rows(self.rows))

    @classmethod
    def unpack(cls, shard: int, packed: bytes) -> Parcel:
        rows = unpack_rows(zstandard.decompress(memoryview(packed)[1:]))
        return cls(Cargo(packed[0]), shard, rows)


Delivery = Mapping[Cargo, pl.DataFrame]


class Step(Protocol):
    def advance(self, delivery: Delivery) -> Iterable[Any]:
        """Work through some whole ticks, all of them later than any before."""

    def save(self) -> Any:
        """The whole state, as plain data that msgpack can write."""

    def restore(self, saved: Any) -> None: ...


def compress(data: bytes) -> bytes:
    # About a fifth fewer bytes than LZ4 gives, in every journal, snapshot and checkpoint.
    return zstandard.compress(data, level=1)


def pack_rows(rows: pl.DataFrame) -> bytes:
    write_rows(rows, packed := io.BytesIO())
    return packed.getvalue()


def write_rows(rows: pl.DataFrame, file: IO[bytes]) -> None:
    # The oldest layout writes only the text of the rows in hand, not of the frame they came from.
    rows.rechunk().write_ipc_stream(file, compat_level=pl.CompatLevel.oldest())


def unpack_rows(packed: bytes) -> pl.DataFrame:
    return pl.read_ipc_stream(packed)


def detached(rows: pl.DataFrame) -> pl.DataFrame:
    """A copy to keep. Rows that are filtered from a frame hold all of its text in memory."""
    return unpack_rows(pack_rows(rows))


def by_shard(cargo: Cargo, rows: pl.DataFrame) -> Iterator[Parcel]:
    """Send each row where its column `shard` says."""
    for (shard,), part in rows.partition_by("shard", as_dict=True, include_key=False).items():
        yield Parcel(cargo, shard, part)


def to_all(cargo: Cargo, rows: pl.DataFrame, shards: int) -> Iterator[Parcel]:
    if not rows.is_empty():
        yield from (Parcel(cargo, shard, rows) for shard in range(shards))


def deliver(parcels: Iterable[Parcel]) -> Delivery:
    frames: dict[Cargo, list[pl.DataFrame]] = {}
    for parcel in parcels:
        frames.setdefault(parcel.cargo, []).append(parcel.rows)
    return {cargo: pl.concat(parts) for cargo, parts in frames.items()}


def split(delivery: Delivery, tick: int) -> tuple[Delivery, Delivery]:
    """What belongs to ticks up to `tick`, and what is later."""
    due, later = {}, {}
    for cargo, rows in delivery.items():
        is_due = rows["tick"] <= tick
        if is_due.all():
            due[cargo] = rows
        elif is_due.any():
            due[cargo], later[cargo] = rows.filter(is_due), rows.filter(~is_due)
        else:
            later[cargo] = rows
    return due, later
