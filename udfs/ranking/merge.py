"""All shards' boards as one sequence."""

import heapq
from collections.abc import Iterable, Iterator

from udfs.ranking.board import Board, Update


def boards_in_order(updates: Iterable[Update], shards: int) -> Iterator[Board]:
    """By time and then region, each as soon as no shard can still send an earlier one."""
    reached = [0] * shards
    waiting: list[tuple[int, int, str, Board]] = []
    for update in updates:
        reached[update.shard] = update.as_of
        for board in update.boards:
            heapq.heappush(waiting, (board.as_of, board.woeid, board.lang or "", board))
        while waiting and waiting[0][0] <= min(reached):
            yield heapq.heappop(waiting)[-1]
    while waiting:
        yield heapq.heappop(waiting)[-1]
