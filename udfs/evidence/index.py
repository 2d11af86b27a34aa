"""Which topics' samples a removal might touch, so that most removals touch none."""

from collections.abc import Callable, Collection, Iterable

import numpy as np

from udfs.compiled import Array, compiled
from udfs.evidence.sample import Sample
from udfs.evidence.witness import Witness, facts_of

_SIEVE = 2**15
_MOST_PARTS = 16


class RemovalIndex:
    """It may name a topic needlessly, but never misses one. It is built on demand, not saved."""

    def __init__(self, samples: Callable[[], Iterable[tuple[int, Sample]]]) -> None:
        self._samples = samples
        self._parts: list[tuple[Array, Array]] = []  # Each witness's removal keys, and its topic.
        self._room = 0

    def add(self, by_topic: Collection[tuple[int, list[Witness]]]) -> None:
        self._room -= sum(len(witnesses) for _, witnesses in by_topic)
        if self._room <= 0:
            self._parts = []  # Most of it is now of witnesses long dropped.
        elif by_topic:
            self._parts.append(_entries(by_topic))
        if len(self._parts) > _MOST_PARTS:
            keys, topics = map(np.concatenate, zip(*self._parts, strict=True))
            self._parts = [(keys, topics)]

    def topics_of(self, removals: Collection[int]) -> set[int]:
        if not removals:
            return set()
        if not self._parts:
            self._parts = [_entries([(topic, s.witnesses()) for topic, s in self._samples()])]
            self._room = len(self._parts[0][1]) + 50_000
        removed = np.sort(np.fromiter(removals, np.int64))
        sieve = np.zeros(_SIEVE, np.bool_)
        sieve[removed >> 1 & _SIEVE - 1] = True
        found: set[int] = set()
        for keys, topics in self._parts:
            is_touched = np.zeros(len(topics), np.bool_)
            _find(keys, sieve, removed, is_touched)
            found.update(topics[is_touched].tolist())
        return found


def _entries(by_topic: Collection[tuple[int, list[Witness]]]) -> tuple[Array, Array]:
    keys = facts_of([w for _, witnesses in by_topic for w in witnesses])["removal_keys"].copy()
    topics = np.array([topic for topic, _ in by_topic], np.int64)
    return keys, topics.repeat([len(witnesses) for _, witnesses in by_topic])


@compiled
def _find(keys: Array, sieve: Array, removed: Array, is_touched: Array) -> None:
    for n in range(len(keys)):
        for key in keys[n]:
            if sieve[key >> 1 & _SIEVE - 1]:
                is_touched[n] |= removed[np.searchsorted(removed, key, "right") - 1] == key
