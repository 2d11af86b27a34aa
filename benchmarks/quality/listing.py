"""What any scorer showed and when, and the measures that are taken of that."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache

from udfs.topics.spelling import fold

TOP = 10
WARM_UP = 300  # Seconds at the start of a stream in which no scorer's rows count as false.

folded = cache(fold)


@dataclass(frozen=True)
class Row:
    key: str  # The same for as long as the scorer takes it for one trend.
    name: str
    aliases: tuple[str, ...] = ()
    recurring: bool = False

    def mentions(self, terms: Iterable[str]) -> bool:
        names = _spelt((self.name, *self.aliases))
        return any(folded(term) in names for term in terms)


@cache
def _spelt(names: tuple[str, ...]) -> str:
    return " ".join(map(folded, names))


@dataclass(frozen=True)
class Target:
    """Something that ought to be listed between two epoch seconds."""

    terms: tuple[str, ...]
    onset: int
    end: int
    words: frozenset[str] = frozenset()  # Folded words that are the same story, but do not name it.

    def owns(self, row: Row) -> bool:
        return row.mentions(self.terms) or {*map(folded, row.name.split())} <= self.words


@dataclass
class Listing:
    """One ranked list through time. Each state stands until the next."""

    times: list[int] = field(default_factory=list)
    states: list[tuple[Row, ...]] = field(default_factory=list)

    def show(self, time: int, rows: Iterable[Row]) -> None:
        state = tuple(rows)
        if state != (self.states[-1] if self.states else ()):
            self.times.append(time)
            self.states.append(state)

    def during(self, start: int, end: int) -> Iterator[tuple[int, tuple[Row, ...]]]:
        """Each state in force in a span, and from when within it."""
        for index in range(
            max(0, bisect_right(self.times, start) - 1), bisect_right(self.times, end)
        ):
            yield max(start, self.times[index]), self.states[index]

    def lag(self, target: Target, top: int | None = TOP) -> int | None:
        """Seconds from the onset until the target is listed, or None if it never is."""
        for time, rows in self.during(target.onset, target.end):
            if any(row.mentions(target.terms) for row in rows[:top]):
                return time - target.onset
        return None

    def duplicates(self, target: Target) -> int:
        """The most rows that the target took at once, beyond the one that it deserves."""
        states = self.during(target.onset, target.end)
        return max((sum(map(target.owns, rows[:TOP])) - 1 for _, rows in states), default=0)

    def stays(self, end: int) -> Iterator[tuple[Row, int, int]]:
        """Each row, with when it came and when it went or changed."""
        since: dict[Row, int] = {}
        for time, rows in zip([*self.times, end], [*self.states, ()], strict=True):
            yield from ((row, start, time) for row, start in since.items() if row not in rows)
            since = {row: since.get(row, time) for row in rows}

    def keys(self, start: int, end: int) -> set[str]:
        return {row.key for _, rows in self.during(start, end) for row in rows[:TOP]}


@dataclass
class Tally:
    """One scorer's results, added up over streams."""

    lags: list[int | None] = field(default_factory=list)
    duplicates: list[int] = field(default_factory=list)
    false_trends: int = 0
    quiet_hours: float = 0

    def __add__(self, other: Tally) -> Tally:
        return Tally(**{name: value + getattr(other, name) for name, value in vars(self).items()})

    def find(self, listing: Listing, targets: Sequence[Target]) -> None:
        for target in targets:
            self.lags.append(lag := listing.lag(target))
            if lag is not None:
                self.duplicates.append(listing.duplicates(target))

    def keep_quiet(self, listing: Listing, start: int, end: int) -> None:
        """Nothing happened in this span, so each trend listed in it is false."""
        self.false_trends += len(listing.keys(start, end))
        self.quiet_hours += (end - start) / 3600

    @property
    def found(self) -> list[int]:
        return [lag for lag in self.lags if lag is not None]
