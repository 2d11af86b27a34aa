"""Which topics' samples a removal might touch, so that most removals touch none."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping

from udfs.evidence.sample import Sample
from udfs.evidence.witness import Witness


class RemovalIndex:
    """It may name a topic needlessly, but never misses one. It is built on demand, not saved."""

    def __init__(self, samples: Callable[[], Iterable[tuple[int, Sample]]]) -> None:
        self._samples = samples
        self._topics: defaultdict[int, list[int]] | None = None
        self._room = 0

    def add(self, witnesses: Collection[tuple[Witness, list[int]]]) -> None:
        self._room -= len(witnesses)
        if self._topics is None or self._room <= 0:
            self._topics = None  # Most of it is now of witnesses long dropped.
            return
        for witness, topics in witnesses:
            for key in witness.removal_keys():
                self._topics[key] += topics

    def topics_of(self, removals: Mapping[int, int]) -> set[int]:
        if not removals:
            return set()
        topics = self._build() if self._topics is None else self._topics
        return set().union(*(topics[key] for key in removals.keys() & topics.keys()))

    def _build(self) -> defaultdict[int, list[int]]:
        self._topics = defaultdict(list)
        for topic, sample in self._samples():
            for witness in sample.by_account.values():
                for key in witness.removal_keys():
                    self._topics[key].append(topic)
        self._room = 3 * len(self._topics) + 50_000
        return self._topics
