"""From a sequence of boards to each region's episodes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from msgspec.structs import replace

from serving.render import DEFAULT_COUNT
from udfs.ranking.board import Board, Trend

HELD = 0  # In place of a rank.

Region = tuple[int, str | None]


@dataclass
class Stretch:
    """A time at one rank."""

    rank: int
    start: int
    end: int | None = None  # None while it lasts.


@dataclass
class Episode:
    trend: Trend  # As it stood at its highest score.
    stretches: list[Stretch] = field(default_factory=list)

    @property
    def best_rank(self) -> int:
        return min((s.rank for s in self.stretches if s.rank != HELD), default=HELD)

    def see(self, trend: Trend, rank: int, at: int) -> None:
        if trend.score >= self.trend.score:
            self.trend = replace(trend, detail=None)
        last = self.stretches[-1] if self.stretches else None
        if last is None or last.end is not None or last.rank != rank:
            self.leave(at)
            self.stretches.append(Stretch(rank, at))

    def leave(self, at: int) -> None:
        if self.stretches and self.stretches[-1].end is None:
            self.stretches[-1].end = at


@dataclass
class Timeline:
    start: int
    end: int
    regions: dict[Region, list[Episode]]


def timeline_of(boards: Iterable[Board]) -> Timeline:
    episodes: dict[Region, dict[str, Episode]] = defaultdict(dict)
    standing: dict[Region, set[str]] = defaultdict(set)
    times: set[int] = set()
    for board in boards:
        region = board.woeid, board.lang
        times.add(board.as_of)
        ranked = [*enumerate(board.trends[:DEFAULT_COUNT], 1), *((HELD, t) for t in board.held)]
        for rank, trend in ranked:
            episodes[region].setdefault(trend.id, Episode(trend)).see(trend, rank, board.as_of)
        before, standing[region] = standing[region], {trend.id for _, trend in ranked}
        for trend_id in before - standing[region]:
            episodes[region][trend_id].leave(board.as_of)
    regions = {region: list(found.values()) for region, found in episodes.items()}
    return Timeline(min(times, default=0), max(times, default=0), regions)
