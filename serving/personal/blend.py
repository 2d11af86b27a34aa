"""The blend: 60% from the place, 25% from interests and 15% from followed topics."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec.structs import replace

from serving.boards.snapshot import Snapshot
from serving.moderation.terms import name_key
from serving.personal.interests import affinities
from serving.shapes import Reason, TrendRow
from sinks.redis.profiles import Profile

SHARES: dict[Reason, float] = {"place": 0.6, "interest": 0.25, "followed": 0.15}
MOST_OF_A_CATEGORY = 3
LEAST_INTEREST = 0.1
RANK_HALVING = 30  # A trend this far down needs twice the affinity to come level with the first.


class Candidate(NamedTuple):
    row: TrendRow
    keys: frozenset[str]


class Pool(NamedTuple):
    """What any user of one region can be given. It is made once for each snapshot."""

    board: list[Candidate]
    surging: list[Candidate]  # The board, then the boards around it, then what is rising.
    ranks: dict[str, list[int]]  # Where in `surging` each topic and each category stands.


def personal_board(
    snapshot: Snapshot, woeid: int, lang: str | None, profile: Profile, count: int
) -> list[TrendRow]:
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
        self._taken: set[str] = set()
        self._categories: dict[str | None, int] = {}
        self._rows: dict[Reason, list[TrendRow]] = {reason: [] for reason in SHARES}

    def fill(self, reason: Reason, candidates: Iterator[Candidate], share: int) -> None:
        share = min(share, self._free)
        for row, keys in candidates if share else ():
            alike = self._categories.get(row.category, 0)
            if (row.category and alike >= MOST_OF_A_CATEGORY) or not self._taken.isdisjoint(keys):
                continue
            self._categories[row.category] = alike + 1
            self._taken |= keys
            self._rows[reason].append(replace(row, reason=reason))
            self._free -= 1
            if not (share := share - 1):
                return

    def interleaved(self) -> list[TrendRow]:
        """Each source spread evenly, so that the top of the list has the blend of the whole."""
        spread = [
            ((turn + 0.5) / SHARES[reason], row)
            for reason, rows in self._rows.items()
            for turn, row in enumerate(rows)
        ]
        return [row for _, row in sorted(spread, key=lambda placed: placed[0])]


def _of_interest(pool: Pool, affinities: dict[str, float]) -> Iterator[Candidate]:
    appeal = [
        (-affinity / (RANK_HALVING + rank), rank)
        for key, affinity in affinities.items()
        if affinity >= LEAST_INTEREST
        for rank in pool.ranks.get(key, ())
    ]
    return (pool.surging[rank] for _, rank in sorted(appeal))


def _followed(pool: Pool, topics: list[str], snapshot: Snapshot, woeid: int) -> Iterator[Candidate]:
    """Those that surge, then those that are merely busy."""
    for rank in sorted(rank for topic in topics for rank in pool.ranks.get(name_key(topic), ())):
        yield pool.surging[rank]
    busy = [row for topic in topics if (row := snapshot.active(topic, woeid))]
    for row in sorted(busy, key=lambda row: -row.tweet_volume_1h):
        yield Candidate(row, frozenset([name_key(row.name)]))


def _pool(snapshot: Snapshot, woeid: int, lang: str | None) -> Pool:
    regions = snapshot.places.lineage(woeid)
    entries = list(board := snapshot.listing(woeid, lang).entries)
    for part in snapshot.listed, snapshot.rising:
        for region in regions:
            entries += snapshot.additions(woeid, entries, part(region, lang))
    surging = [Candidate(entry.row, entry.keys) for entry in entries]
    return Pool(surging[: len(board)], surging, _ranks(surging))


def _ranks(candidates: Iterable[Candidate]) -> dict[str, list[int]]:
    ranks: dict[str, list[int]] = {}
    for rank, (row, keys) in enumerate(candidates):
        for key in keys | {name_key(row.category)} if row.category else keys:
            ranks.setdefault(key, []).append(rank)
    return ranks
