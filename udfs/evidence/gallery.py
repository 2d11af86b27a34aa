"""All the witnesses of one region shard. A post stands in many samples, but is kept here once."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
import numpy as np

from udfs.arrays import restore_array, save_array, with_room
from udfs.compiled import Array, compiled
from udfs.evidence.witness import FACTS, MENTION, Testimony, Witness, mentions_by
from udfs.trust.conduct import QUICK_DELETE

_SIEVE = 2**15
_SMALLEST_SWEEP = 5_000


class Removals(NamedTuple):
    """In the order of key and tick."""

    keys: Array
    ticks: Array


class Gallery:
    """A witness's seat is its row in `facts`. Both arrays have spare room at the end."""

    def __init__(self) -> None:
        self.witnesses: list[Witness] = []
        self.facts, self.mentions = np.empty(0, FACTS), np.empty(0, MENTION)
        self.seated = self._mentioned = self._kept = 0

    @property
    def is_crowded(self) -> bool:
        """Whether most seats may be those of witnesses that no sample has any more."""
        return self.seated > 2 * self._kept + _SMALLEST_SWEEP

    def seat(self, testimony: Testimony) -> int:
        """Returns the first of their seats."""
        witnesses, facts, mentions = testimony
        facts["witness"] += len(self.witnesses)
        facts["first_mention"] += self._mentioned
        self.witnesses += witnesses
        self.facts = with_room(self.facts, self.seated, facts)
        self.mentions = with_room(self.mentions, self._mentioned, mentions)
        self.seated, self._mentioned = self.seated + len(facts), self._mentioned + len(mentions)
        return self.seated - len(facts)

    def seat_repeat(self, seat: int, earlier: int) -> int:
        """A second seat for a witness, in the one sample where it follows `earlier`."""
        facts = self.facts.take([seat])
        facts["repeats"] = min(self.facts["repeats"][earlier], 100) + 1
        self.facts = with_room(self.facts, self.seated, facts)
        self.seated += 1
        return self.seated - 1

    def remove(self, removals: Removals, tick: int) -> Array:
        """Mark the witnesses heard by `tick`. Says for each seat whether it was touched."""
        sieve, is_touched = np.zeros(_SIEVE, np.bool_), np.zeros(self.seated, np.bool_)
        sieve[removals.keys >> 1 & _SIEVE - 1] = True
        _remove(self.facts, removals, sieve, tick, is_touched)
        return is_touched

    def mentions_at(self, seats: Array) -> Array:
        said = np.empty(self.facts["mentions"][seats].sum(), MENTION)
        _copy_mentions(self.facts, self.mentions, seats, said)
        return said

    def sweep(self, samples: Sequence[Array]) -> None:
        """Keep only the witnesses at these seats, which are renumbered in place."""
        is_kept = np.zeros(self.seated, np.bool_)
        for seats in samples:
            is_kept[seats] = True
        kept, numbers = np.flatnonzero(is_kept), is_kept.cumsum() - 1
        for seats in samples:
            seats[:] = numbers[seats]
        facts, mentions = self.facts.take(kept), self.mentions_at(kept)
        witnesses = [self.witnesses[n] for n in facts["witness"].tolist()]
        facts["witness"] = np.arange(len(facts))
        facts["first_mention"] = facts["mentions"].cumsum() - facts["mentions"]
        self._start_from(Testimony(witnesses, facts, mentions))

    def save(self) -> Any:
        arrays = self.facts[: self.seated], self.mentions[: self._mentioned]
        return [msgspec.msgpack.encode(self.witnesses), *map(save_array, arrays)]

    def restore(self, saved: Any) -> None:
        witnesses = msgspec.msgpack.decode(saved[0], type=list[Witness])
        facts, mentions = map(restore_array, saved[1:], (self.facts, self.mentions), strict=True)
        self._start_from(Testimony(witnesses, facts, mentions))

    def _start_from(self, testimony: Testimony) -> None:
        self.witnesses, self.seated, self._mentioned = [], 0, 0
        self.seat(testimony)
        self._kept = self.seated


@compiled
def _remove(facts: Array, removals: Removals, sieve: Array, tick: int, is_touched: Array) -> None:
    for seat in range(len(is_touched)):
        own = facts[seat]
        for key in (own["post"], own["original"], -own["account"]):
            if not sieve[key >> 1 & _SIEVE - 1] or own["tick"] > tick:
                continue
            at = np.searchsorted(removals.keys, key, "right") - 1
            if removals.keys[at] == key:
                age, is_touched[seat] = removals.ticks[at] - own["posted"], True
                # An account's removal reaches only the posts that it had made by then.
                own["is_gone"] |= key > 0 or age >= 0
                own["deleted_soon"] |= key == own["post"] and age <= QUICK_DELETE


@compiled
def _copy_mentions(facts: Array, mentions: Array, seats: Array, said: Array) -> None:
    count = 0
    for seat in seats:
        for at in mentions_by(facts[seat]):
            said[count], count = mentions[at], count + 1
