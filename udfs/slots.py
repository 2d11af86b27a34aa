"""Keys, and the bounded table that every per-key memory is built on.

A key is a positive 63-bit hash. It may live in one of eight neighbouring slots; when they are all
taken, the one with the lowest rank gives way. Callers keep their data in arrays beside `keys`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import mmh3
import numpy as np

from udfs.compiled import Array, compiled
from udfs.instructions import prefetch
from udfs.topics.spelling import GOLDEN, MURMUR

WAYS = 8  # Eight keys fill one cache line.
ABSENT = -1
_NEVER_USED = 0


class Slots(NamedTuple):
    keys: Array
    ranks: Array

    @classmethod
    def empty(cls, size: int) -> Slots:
        """`size` is a power of two."""
        return cls(np.zeros(size, np.int64), np.zeros(size, np.int32))


def keys_of(names: Iterable[bytes]) -> Array:
    digests = np.frombuffer(b"".join(map(mmh3.mmh3_x64_128_digest, names)), np.uint64)
    return (digests[::2] >> 1 | 1).astype(np.int64)


@compiled
def mix(first: int, second: int) -> int:
    """The key of a pair of numbers, by MurmurHash3's finaliser."""
    bits = np.uint64(first) + np.uint64(second) * np.uint64(GOLDEN)
    bits = (bits ^ bits >> np.uint64(33)) * np.uint64(MURMUR[0])
    bits = (bits ^ bits >> np.uint64(33)) * np.uint64(MURMUR[1])
    return np.int64((bits ^ bits >> np.uint64(33)) >> np.uint64(1)) | 1  # type: ignore[return-value]


@compiled
def shard_of(key: int, shards: int) -> int:
    """Decided by the high bits, as the low ones choose a slot within the shard."""
    return (key >> 40) * shards >> 23


@compiled
def find(slots: Slots, key: int) -> int:
    first, found = key & (len(slots.keys) - WAYS), ABSENT
    for way in range(WAYS):  # With no early exit, there is no branch to guess wrong.
        found += (first + way + 1) * (slots.keys[np.uint64(first + way)] == key)
    return found


@compiled
def expect(slots: Slots, key: int) -> None:
    """Say that `key` will soon be claimed, so that its slots are in the cache by then."""
    first = key & (len(slots.keys) - WAYS)
    prefetch(slots.keys, first)
    prefetch(slots.keys, first + WAYS - 1)
    prefetch(slots.ranks, first)


@compiled
def weakest(slots: Slots, key: int) -> int:
    """The slot that would give way to `key`."""
    first, lowest = key & (len(slots.keys) - WAYS), 2**62
    for way in range(WAYS):
        lowest = min(lowest, slots.ranks[np.uint64(first + way)] * WAYS + way)
    return first + (lowest & WAYS - 1)


@compiled
def is_free(slots: Slots, slot: int) -> bool:
    return bool(slots.keys[slot] == _NEVER_USED)


@compiled
def claim(slots: Slots, key: int, rank: int) -> tuple[int, int]:
    """Give `key` a slot and a rank. Returns the slot, and its former rank or `ABSENT`."""
    slot = find(slots, key)
    if slot == ABSENT:
        slot, former = weakest(slots, key), ABSENT
        slots.keys[slot] = key
    else:
        former = slots.ranks[slot]
    slots.ranks[slot] = rank
    return slot, former
