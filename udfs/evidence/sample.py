"""A bounded sample of the posts behind a topic, one for each account."""

from collections import Counter
from collections.abc import Collection
from copy import copy
from itertools import chain

from msgspec import Struct

from udfs.evidence.witness import Witness

_MOST = 100
_RECENT = 32


class Sample(Struct, gc=False):
    by_account: dict[int, Witness] = {}  # Oldest first.
    news: int = 0  # Changes since it was last looked at.

    def __len__(self) -> int:
        return len(self.by_account)

    @property
    def has_much_news(self) -> bool:
        return bool(self.news) and 4 * self.news >= len(self)

    def witnesses(self) -> list[Witness]:
        return list(self.by_account.values())

    def standing(self) -> list[Witness]:
        """The witnesses that have not been removed."""
        return [w for w in self.by_account.values() if not w.is_gone]

    def hear(self, witness: Witness) -> None:
        if earlier := self.by_account.get(witness.account):
            # Posting again does not wipe out the evidence of a deletion.
            if earlier.deleted_soon or earlier.post == witness.post or earlier.time > witness.time:
                return
            witness = copy(witness)
            witness.repeats = self.by_account.pop(witness.account).repeats + 1
        self.by_account[witness.account] = witness
        self.news += 1

    def remove(self, removals: dict[int, int]) -> bool:
        """Apply removals, given as the tick of each key. Says whether any was of a witness."""
        found = False
        for witness in self.by_account.values():
            for key in witness.removal_keys():
                if key in removals:
                    witness.remove(key, removals[key])
                    self.news, found = self.news + _MOST, True
        return found

    def thin_out(self, oldest: int) -> None:
        """Keep every recent witness and ever fewer of the older, so that the sample spans time."""
        kept = self.witnesses()
        older, recent = [w for w in kept[:-_RECENT] if w.posted >= oldest], kept[-_RECENT:]
        while len(older) + len(recent) > _MOST:
            older = older[::2]
        if len(older) + len(recent) < len(kept):
            self.by_account = {w.account: w for w in older + recent}

    def keep_bounded(self, oldest: int) -> None:
        if len(self) > 2 * _MOST:
            self.thin_out(oldest)

    def overlap(self, topics: Collection[int], by_chance: float = 0) -> float:
        """The share of recent posts that have any of `topics`, beyond what chance would give."""
        recent, wanted = self.witnesses()[-_RECENT:], set(topics)
        shared = sum([not wanted.isdisjoint(w.topics) for w in recent])
        by_chance = min(by_chance, 0.6)
        return ((shared / len(recent) if shared > 1 else 0) - by_chance) / (1 - by_chance)

    def companions(self, share: float) -> set[int]:
        """The topics that at least `share` of recent posts have."""
        recent = self.witnesses()[-_RECENT:]
        counts = Counter(chain.from_iterable(w.topics for w in recent))
        return {topic for topic, count in counts.items() if count >= share * len(recent)}
