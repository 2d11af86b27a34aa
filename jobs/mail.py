"""How a parcel gets from one step to the next, and stands in that step's journal."""

import tempfile
from collections import defaultdict
from pathlib import Path

import polars as pl

from udfs.parcels import Cargo, Parcel, write_rows

# Flink holds a sender back by the bytes in flight. Were tickets tiny, a fast step would run ahead
# without limit, and all that it sent would wait in the memory of the next.
TICKET_BYTES = 4 << 10
_PADDING = b"."
_FOR_ONE_RECEIVER = (Cargo.VOICES, Cargo.POSTS, Cargo.READINGS, Cargo.WITNESSES)
_WORTH_A_FILE = 32 << 10  # Bytes.
_MOST_KEPT = 128 << 20  # Bytes in the files of one shard's journal.


class Mail:
    """Whole, inside Flink's own records. Each operator has its own copy."""

    def send(self, parcel: Parcel) -> bytes:
        return parcel.pack()

    def receive(self, shard: int, sent: bytes) -> Parcel:
        return Parcel.unpack(shard, sent)

    def is_full(self, shard: int) -> bool:
        """Whether it is time for a snapshot, however short the journal is."""
        return False

    def release(self, shard: int) -> None:
        """Say that a snapshot now stands for all that the shard has received."""


class Depot(Mail):
    """For a job on one machine. A large parcel stays in a file, and Flink carries a ticket.

    That starts with the cargo's digit, where a packed parcel starts with a control character.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._received = defaultdict[int, list[Path]](list)
        self._bytes = defaultdict[int, int](int)

    def send(self, parcel: Parcel) -> bytes:
        is_filed = (
            parcel.cargo in _FOR_ONE_RECEIVER and parcel.rows.estimated_size() > _WORTH_A_FILE
        )
        return self.deposit(parcel) if is_filed else super().send(parcel)

    def deposit(self, parcel: Parcel) -> bytes:
        path = filed(parcel.rows, self._folder, prefix=f"{parcel.cargo.value}-")
        return path.name.encode().ljust(TICKET_BYTES, _PADDING)

    def receive(self, shard: int, sent: bytes) -> Parcel:
        if not sent[:1].isdigit():
            return super().receive(shard, sent)
        path = self._folder / sent.rstrip(_PADDING).decode()
        self._received[shard].append(path)
        self._bytes[shard] += path.stat().st_size
        return Parcel(Cargo(int(path.name.split("-")[0])), shard, pl.read_ipc_stream(path))

    def is_full(self, shard: int) -> bool:
        return self._bytes[shard] > _MOST_KEPT

    def release(self, shard: int) -> None:
        self._bytes[shard] = 0
        for path in self._received.pop(shard, ()):
            path.unlink()


def filed(rows: pl.DataFrame, folder: Path | str, prefix: str = "") -> Path:
    """A new file of `rows`, for another process to read and delete."""
    with tempfile.NamedTemporaryFile(prefix=prefix, dir=folder, delete=False) as file:
        write_rows(rows, file.file)
    return Path(file.name)
