"""The blend: 60% from the place, 25% from interests and 15% from followed topics."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

from serving.boards.edition import Candidate
from serving.boards.snapshot import Snapshot
from serving.moderation.terms import name_key
from serving.personal.interests import affinities
from serving.shapes import Reason
from sinks.redis.profiles import Profile

SHARES: dict[Reason, float] = {"place": 0.6, "interest": 0.25, "followed": 0.15}
MOST_OF_A_CATEGORY = 3
LEAST_INTEREST = 0.1
RANK_HALVING = 30  # A trend this far down needs twice the affinity to come level with the first.

Pick = tuple[Candidate, Reason]


class Pool(NamedTuple):
    """What any user of one region can be given. It is made once for each snapshot."""

    board: list[Candidate]
    surging: list[Candidate]  # The board, then the boards around it, then what is rising.
    ranks: dict[str, list[int]]  # Where in `surging` each topic and each category stands.


def personal_board(
    snapshot: Snapshot, woeid: int, lang: str | None, profile: Profile, count: int
) -> list[Pick]:
    pool = snapshot.once(("pool", woeid, lang), lambda: _pool(snapshot, woeid, lang))
    sources: dict[Reason, Iterator[Candidate]] = {
        "place": iter(pool.board),
        "interest": _of_interest(pool, affinities(profile, snapshot.now)),
        "followed": _followed(pool, profile.followed_topics, snapshot, woeid),
    }
    followed, interest = int(count * SHARES["followed"] + 0.5), int(count * SHARES["interest"])
    seats = _Seats(count)
    # The place's first trend is news to everyone. The small shares choose next, so that the limit
    # on a category does not shut them out. Seats that one source cannot fill go to the others.
    turns: list[tuple[Reason, int]] = [("place", 1), ("followed", followed), ("interest", interest)]
    for reason, share in turns + [(reason, count) for reason in SHARES]:
        seats.fill(reason, sources[reason], share)
    return seats.interleaved()


class _Seats:
    def __init__(self, count: int) -> None:
        self._free = count
        self._telling, self._every = set[str](), set[str]()  # The `Names` of those seated.
        self._categories: dict[str | None, int] = defaultdict(int)
        self._picks: dict[Reason, list[Pick]] = {reason: [] for reason in SHARES}

    def fill(self, reason: Reason, candidates: Iterator[Candidate], share: int) -> None:
        if not (share := min(share, self._free)):
            return
        seated, alike = self._picks[reason], self._categories
        telling, every = self._telling, self._every
        for candidate in candidates:
            category, names = candidate.category, candidate.names
            if category and alike[category] >= MOST_OF_A_CATEGORY:
                continue
            if every.isdisjoint(names.telling) and telling.isdisjoint(names.every):
                alike[category] += 1
                telling |= names.telling
                every |= names.every
                seated.append((candidate, reason))
                self._free -= 1
                if not (share := share - 1):
                    return

    def interleaved(self) -> list[Pick]:
        """Each source spread evenly, so that the top of the list has the blend of the whole."""
        picks = list(chain(*self._picks.values()))
        return [picks[i] for i in _spread(*map(len, self._picks.values()))]


@lru_cache(maxsize=4096)
def _spread(*seats: int) -> list[int]:
    shares = zip(seats, SHARES.values(), strict=True)
    places = [(turn + 0.5) / share for count, share in shares for turn in range(count)]
    return sorted(range(len(places)), key=places.__getitem__)


def _of_interest(pool: Pool, affinities: dict[str, float]) -> Iterator[Candidate]:
    appeal = [
        (-affinity / (RANK_HALVING + rank), rank)
        for key, affinity in affinities.items()
        if affinity >= LEAST_INTEREST
        for rank in pool.ranks.get(key, ())
    ]
    appeal.sort(key=itemgetter(0))
    return (pool.surging[rank] for _, rank in appeal)


def _followed(pool: Pool, topics: list[str], snapshot: Snapshot, woeid: int) -> Iterator[Candidate]:
    """Those that surge, then those that are merely busy."""
    for rank in sorted(rank for topic in topics for rank in pool.ranks.get(name_key(topic), ())):
        yield pool.surging[rank]
    busy = [row for topic in topics if (row := snapshot.active(topic, woeid))]
    for row in sorted(busy, key=lambda row: -row.tweet_volume_1h):
        yield Candidate.of(row)


def _pool(snapshot: Snapshot, woeid: int, lang: str | None) -> Pool:
    regions, withheld = snapshot.places.lineage(woeid), snapshot.withheld(woeid)
    board = [entry.candidate for entry in snapshot.listing(woeid, lang).entries]
    around = [snapshot.listed(region, lang) for region in regions[1:]]
    rising = [snapshot.rising(region, lang) for region in regions]
    more = [e.candidate for e in chain(*around, *rising) if not withheld.overlaps(e.names)]
    return Pool(board, board + more, _ranks(board + more))


def _ranks(candidates: Iterable[Candidate]) -> dict[str, list[int]]:
    ranks: dict[str, list[int]] = defaultdict(list)
    for rank, candidate in enumerate(candidates):
        for key in filter(None, (*candidate.names.every, candidate.category)):
            ranks[key].append(rank)
    return ranks
