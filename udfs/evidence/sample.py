"""A bounded sample of the posts behind a topic, one for each account."""

import math
from collections.abc import Collection, Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from udfs.clock import MINUTE
from udfs.compiled import Array, compiled
from udfs.evidence.witness import Witness, mentions_of

_MOST = 100
_RECENT = 32
_LONGEST_REST = MINUTE


class Sample(Struct, gc=False):
    """A full sample of a real and steady surge has little new to tell, so it may rest."""

    by_account: dict[int, Witness] = {}  # Oldest first.
    news: int = 0  # Changes since it was last looked at.
    stirred: int = 0  # When its surge last grew.
    rests_until: int = 0

    def __len__(self) -> int:
        return len(self.by_account)

    @property
    def has_much_news(self) -> bool:
        return bool(self.news) and 4 * self.news >= len(self.by_account)

    def is_resting(self, tick: int) -> bool:
        return tick < self.rests_until

    def rest(self, tick: int) -> None:
        """For as long as its surge has been steady, up to a limit."""
        if len(self.by_account) >= _RECENT:
            self.rests_until = tick + min(tick - self.stirred, _LONGEST_REST)

    def stir(self, tick: int) -> None:
        self.stirred = self.rests_until = tick

    def witnesses(self) -> list[Witness]:
        return list(self.by_account.values())

    def standing(self) -> list[Witness]:
        """The witnesses that have not been removed."""
        return [w for w in self.by_account.values() if not w.is_gone]

    def hear(self, witnesses: Iterable[Witness]) -> None:
        by_account = self.by_account
        for witness in witnesses:
            if (earlier := by_account.get(witness.account)) is None:
                by_account[witness.account] = witness
            # Posting again does not wipe out the evidence of a deletion.
            elif (
                earlier.deleted_soon or earlier.post == witness.post or earlier.time > witness.time
            ):
                continue
            else:
                del by_account[witness.account]
                by_account[witness.account] = replace(witness, repeats=earlier.repeats + 1)
            self.news += 1

    def remove(self, removals: dict[int, int]) -> bool:
        """Apply removals, given as the tick of each key. Says whether any was of a witness."""
        found = False
        for witness in self.by_account.values():
            for key in witness.removal_keys():
                if key in removals:
                    witness.remove(key, removals[key])
                    self.news, self.rests_until, found = self.news + _MOST, 0, True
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
        if len(self.by_account) > 2 * _MOST:
            self.thin_out(oldest)

    def overlap(self, topics: Collection[int], by_chance: float = 0) -> float:
        """The share of recent posts that have any of `topics`, beyond what chance would give."""
        recent = self.witnesses()[-_RECENT:]
        shared = _posts_with(mentions_of(recent), np.fromiter(topics, np.int64))
        by_chance = min(by_chance, 0.6)
        return ((shared / len(recent) if shared > 1 else 0) - by_chance) / (1 - by_chance)

    def companions(self, share: float) -> set[int]:
        """The topics that at least `share` of recent posts have."""
        recent = self.witnesses()[-_RECENT:]
        said = np.sort(mentions_of(recent)["topic"])
        later = said[max(math.ceil(share * len(recent)) - 1, 0) :]
        return set(later[later == said[: len(later)]].tolist())


@compiled
def _posts_with(mentions: Array, topics: Array) -> int:
    posts, is_counted = 0, False
    for mention in mentions:
        is_counted &= not mention["is_first"]
        for topic in topics:
            if mention["topic"] == topic and not is_counted:
                posts, is_counted = posts + 1, True
    return posts
