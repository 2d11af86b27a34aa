"""The product, run without Flink, and everything that it showed."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

import polars as pl

from benchmarks.quality.listing import Listing, Row
from jobs.dataflow import JobSettings
from jobs.direct import boards
from udfs.places.tree import WORLD
from udfs.ranking.board import Trend

NAME = "Groundswell"
Region = tuple[int, str | None]  # A WOEID, and a language on a language's board.
_shared = lru_cache(10_000)(Row)  # A row stands in thousands of states, and is kept once.


class Showing:
    """The three lists of every board, through time."""

    def __init__(self, frames: Iterable[pl.DataFrame]) -> None:
        self.listed: dict[Region, Listing] = defaultdict(Listing)
        self.rising: dict[Region, Listing] = defaultdict(Listing)
        self.held: dict[Region, Listing] = defaultdict(Listing)
        self.categories: dict[str, str | None] = {}
        self.reasons: dict[str, list[str]] = {}
        self.end = 0
        for board in boards(frames, JobSettings.load()):
            region, self.end = (board.woeid, board.lang), board.as_of
            self.listed[region].show(board.as_of, map(_row, board.trends))
            self.rising[region].show(board.as_of, map(_row, board.rising))
            self.held[region].show(board.as_of, map(_row, board.held))
            self.categories |= {trend.id: trend.category for trend in board.trends}
            for trend in board.held:
                self.reasons.setdefault(
                    trend.id, trend.suspicion.reasons if trend.suspicion else []
                )

    @property
    def world(self) -> Listing:
        return self.listed[WORLD, None]

    def anywhere(self, lists: dict[Region, Listing]) -> list[tuple[Row, int, int]]:
        """Every stay on one of the three lists, on any board."""
        return [stay for listing in lists.values() for stay in listing.stays(self.end)]


def _row(trend: Trend) -> Row:
    return _shared(trend.id, trend.name, tuple(trend.aliases), trend.type == "recurring")
