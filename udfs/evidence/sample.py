"""A bounded sample of the posts behind a topic, one for each account."""

from typing import Any, Self

import numpy as np

from udfs.arrays import restore_array, save_array
from udfs.clock import MINUTE
from udfs.compiled import Array, compiled
from udfs.evidence.gallery import Gallery
from udfs.evidence.panel import RECENT, Panel

_MOST = 100
_LONGEST_REST = MINUTE
_NOBODY = np.empty(0, np.int64)


class Sample(Panel):
    """A full sample of a real and steady surge has little new to tell, so it may rest."""

    __slots__ = ("_rests_until", "news", "stirred")

    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery, _NOBODY)
        self.news = 0  # Changes since it was last looked at.
        self.stirred = 0  # When its surge last grew.
        self._rests_until = 0

    @property
    def has_much_news(self) -> bool:
        return bool(self.news) and 4 * self.news >= len(self.seats)

    def is_resting(self, tick: int) -> bool:
        return tick < self._rests_until

    def rest(self, tick: int) -> None:
        """For as long as its surge has been steady, up to a limit."""
        if len(self.seats) >= RECENT:
            self._rests_until = tick + min(tick - self.stirred, _LONGEST_REST)

    def wake(self) -> None:
        self._rests_until = 0

    def stir(self, tick: int) -> None:
        self.stirred = self._rests_until = tick

    def hear(self, newcomers: Array) -> None:
        seats, heard = np.concatenate((self.seats, newcomers)), len(self.seats)
        accounts, size = np.empty_like(seats), heard
        while heard < len(seats):
            before = size
            heard, size, earlier = _hear(self.gallery.facts, seats, accounts, heard, size)
            self.news += size - before + (earlier >= 0)
            if earlier >= 0:
                seats[size - 1] = self.gallery.seat_repeat(seats[size - 1], earlier)
        self.seats = seats[:size]

    def notice(self, is_touched: Array) -> bool:
        """Says whether a removal touched one of its own, given that for each seat."""
        touched = int(np.count_nonzero(is_touched[self.seats]))
        if touched:
            self.news += _MOST
            self.wake()
        return touched > 0

    def thin_out(self, oldest: int) -> None:
        """Keep every recent witness and ever fewer of the older, so that the sample spans time."""
        if len(self.seats) <= RECENT:
            return
        older = self.seats[:-RECENT][self.fact("posted")[:-RECENT] >= oldest]
        while len(older) + RECENT > _MOST:
            older = older[::2]
        self.seats = np.concatenate((older, self.seats[-RECENT:]))

    def keep_bounded(self, oldest: int) -> None:
        if len(self.seats) > 2 * _MOST:
            self.thin_out(oldest)

    def save(self) -> Any:
        return [save_array(self.seats), self.news, self.stirred, self._rests_until]

    def restored(self, saved: Any) -> Self:
        seats, self.news, self.stirred, self._rests_until = saved
        self.seats = restore_array(seats, _NOBODY)
        return self


@compiled
def _hear(facts: Array, seats: Array, accounts: Array, heard: int, size: int) -> tuple[int, ...]:
    """Add those from `heard` on to the first `size` seats, until one replaces an earlier post.

    Returns both numbers as they then stand, and the earlier post's seat or -1.
    """
    for n in range(size):
        accounts[n] = facts[seats[n]]["account"]
    while heard < len(seats):
        seat, heard, same = seats[heard], heard + 1, -1
        new = facts[seat]
        for n in range(size):
            same += (n + 1) * (accounts[n] == new["account"])
        if same < 0:
            seats[size], accounts[size], size = seat, new["account"], size + 1
            continue
        earlier = seats[same]
        old = facts[earlier]
        # Posting again does not wipe out the evidence of a deletion.
        if not (old["deleted_soon"] or old["post"] == new["post"] or old["time"] > new["time"]):
            for n in range(same, size - 1):
                seats[n] = seats[n + 1]
            seats[size - 1] = seat
            return heard, size, earlier
    return heard, size, -1
