"""What the publisher keeps for one shard, as versioned bytes in a map of managed state."""

from collections.abc import Iterable
from typing import Any, Protocol

from msgspec import Struct, msgpack

from udfs.errors import UserError

VERSION = 1


class ByteMap(Protocol):
    """The part of Flink's `MapState` that is used here."""

    def get(self, key: str) -> bytes | None: ...
    def put(self, key: str, value: bytes) -> None: ...
    def remove(self, key: str) -> None: ...
    def values(self) -> Iterable[bytes]: ...


class Progress(Struct):
    shard: int = 0
    as_of: int = 0  # Of the last update.
    is_live: bool = False
    first_entry: int = 0  # The outbox holds the entries from this one up to `next_entry`.
    next_entry: int = 0
    outbox_bytes: int = 0


def pack(value: Any) -> bytes:
    return bytes([VERSION]) + msgpack.encode(value)


def unpack[T](packed: bytes, kind: type[T]) -> T:
    if packed[0] != VERSION:
        raise UserError(f"the publisher's saved state has format {packed[0]}, not {VERSION}")
    return msgpack.decode(memoryview(packed)[1:], type=kind)
