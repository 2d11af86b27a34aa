"""From boards to rows. Each row is an absolute value under a key that the posts determine."""

from collections.abc import Collection, Iterable
from typing import Self

import mmh3
from msgspec import Struct, field

from udfs.ranking.board import Board, Trend, TrendType
from udfs.topics.spelling import fold


class Episode(Struct, array_like=True):
    topic: str
    topic_hash: int
    woeid: int
    lang: str
    episode_id: str
    trended_at: int
    left_trending_at: int | None
    last_seen_at: int
    peak_volume_1h: int
    trend_type: TrendType
    category: str
    aliases: list[str]
    spelling_hashes: list[int]
    suppressed: int = 0
    suppression_reason: str = ""


class Snapshot(Struct, array_like=True):
    """One line of a board at a whole minute."""

    woeid: int
    lang: str
    as_of: int
    rank: int
    topic: str
    topic_hash: int
    episode_id: str
    score: float
    volume_1h: int
    trend_type: TrendType
    category: str
    suppressed: int = 0


class Rows(Struct):
    episodes: list[Episode] = field(default_factory=list)
    snapshots: list[Snapshot] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.episodes or self.snapshots)

    @classmethod
    def joined(cls, parts: Iterable[Rows]) -> Self:
        whole = cls()
        for part in parts:
            whole.episodes += part.episodes
            whole.snapshots += part.snapshots
        return whole


def topic_hash(name: str) -> int:
    """The same for every spelling of a topic."""
    return mmh3.hash64(fold(name), signed=False)[0]


def rows_of(board: Board, listed_before: Collection[str]) -> Rows:
    """What a board adds to history, given the ids of the trends on the board before it.

    An episode is written when it starts, each minute while it runs, and when it ends.
    """
    is_whole_minute = board.as_of % 60 == 0
    running = [t for t in board.trends if is_whole_minute or t.id not in listed_before]
    episodes = [_episode(board, trend, None) for trend in running]
    episodes += [_episode(board, trend, board.as_of) for trend in board.ended]
    ranked = enumerate(board.trends if is_whole_minute else [], 1)
    return Rows(episodes, [_snapshot(board, rank, trend) for rank, trend in ranked])


def _episode(board: Board, trend: Trend, left_at: int | None) -> Episode:
    return Episode(
        topic=trend.name,
        topic_hash=topic_hash(trend.name),
        woeid=board.woeid,
        lang=board.lang or "",
        episode_id=trend.id,
        trended_at=trend.started_at,
        left_trending_at=left_at,
        last_seen_at=board.as_of,
        peak_volume_1h=trend.peak_volume_1h,
        trend_type=trend.type,
        category=trend.category or "",
        aliases=trend.aliases,
        spelling_hashes=sorted({topic_hash(name) for name in (trend.name, *trend.aliases)}),
    )


def _snapshot(board: Board, rank: int, trend: Trend) -> Snapshot:
    return Snapshot(
        woeid=board.woeid,
        lang=board.lang or "",
        as_of=board.as_of,
        rank=rank,
        topic=trend.name,
        topic_hash=topic_hash(trend.name),
        episode_id=trend.id,
        score=trend.score,
        volume_1h=trend.volume_1h,
        trend_type=trend.type,
        category=trend.category or "",
    )
