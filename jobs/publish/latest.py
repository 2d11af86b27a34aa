"""Each region's latest board, kept so that an empty Redis can be filled again."""

from collections.abc import Iterator

from msgspec.structs import replace

from jobs.publish.state import ByteMap, pack, unpack
from sinks.redis.boards import region_of
from udfs.ranking.board import Board, Detail, Trend


class LatestBoards:
    """Details are large and change seldom, so each is stored apart from its board."""

    def __init__(self, boards: ByteMap, details: ByteMap) -> None:
        self._boards = boards
        self._details = details

    def replace(self, board: Board) -> set[str]:
        """Keep a board. Returns the ids of the trends on the one that it replaces."""
        region = region_of(board.woeid, board.lang)
        packed = self._boards.get(region)
        before = unpack(packed, Board) if packed else replace(board, trends=[], held=[])
        for gone in {t.id for t in _detailed(before)} - {t.id for t in _detailed(board)}:
            self._details.remove(f"{region} {gone}")
        for trend in _detailed(board):
            if trend.detail:
                self._details.put(f"{region} {trend.id}", pack(trend.detail))
        bare = replace(board, trends=_bare(board.trends), held=_bare(board.held), ended=[])
        self._boards.put(region, pack(bare))
        return {trend.id for trend in before.trends}

    def __iter__(self) -> Iterator[Board]:
        for packed in self._boards.values():
            board = unpack(packed, Board)
            for trend in _detailed(board):
                detail = self._details.get(f"{region_of(board.woeid, board.lang)} {trend.id}")
                trend.detail = unpack(detail, Detail) if detail else None
            yield board


def _detailed(board: Board) -> list[Trend]:
    return board.trends + board.held


def _bare(trends: list[Trend]) -> list[Trend]:
    return [replace(trend, detail=None) for trend in trends]
