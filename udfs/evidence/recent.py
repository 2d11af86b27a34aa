"""A shard's recent posts, kept in the blocks that they came in, so that none is copied again."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any, NamedTuple

import polars as pl

from udfs.clock import HOUR
from udfs.evidence.summons import Posts
from udfs.parcels import detached, pack_rows, unpack_rows
from udfs.places.lineages import Lineages

_KEPT_OF_EACH_PLACE = 40
_OLDEST_ASKED_FOR = 8 * HOUR
_SMALL_BLOCK = 2_000


class Block(NamedTuple):
    rows: pl.DataFrame  # In the order of their ticks.
    posts: Posts


class RecentPosts:
    def __init__(self, lineages: Lineages) -> None:
        self._lineages = lineages
        self._old: list[Block] = []
        self._new: list[Block] = []  # Since the last thinning.

    def __iter__(self) -> Iterator[Block]:
        return iter(self._old + self._new)

    @property
    def new_posts(self) -> int:
        return sum(len(block.rows) for block in self._new)

    def add(self, rows: pl.DataFrame) -> None:
        if not rows["tick"].is_sorted():
            rows = rows.sort("tick", maintain_order=True)
        # Small blocks join as the digits of a binary counter do, so that they stay few.
        while self._new and len(self._new[-1].rows) <= min(2 * len(rows), _SMALL_BLOCK):
            rows = self._new.pop().rows.vstack(rows)
        self._new.append(self._block(rows))

    def thin_out(self, tick: int) -> None:
        """The new posts become the old. Of those before them, each place keeps its newest few."""
        origins = pl.concat(block.rows["tick", "place"] for block in self)
        is_kept = origins.select(
            (pl.int_range(pl.len(), 0, -1).over("place") <= _KEPT_OF_EACH_PLACE)
            & (pl.col("tick") > tick - _OLDEST_ASKED_FOR)
        ).to_series()
        starts = accumulate((len(block.rows) for block in self._old), initial=0)
        few = [
            block.rows.filter(is_kept.slice(start, len(block.rows)))
            for block, start in zip(self._old, starts, strict=False)
        ]
        kept = [self._block(detached(pl.concat(few)))] if any(map(len, few)) else []
        self._old, self._new = kept + self._new, []

    def save(self) -> Any:
        return [[pack_rows(block.rows) for block in blocks] for blocks in (self._old, self._new)]

    def restore(self, saved: Any) -> None:
        self._old, self._new = ([self._block(unpack_rows(b)) for b in blocks] for blocks in saved)

    def _block(self, rows: pl.DataFrame) -> Block:
        rows = rows.rechunk()
        return Block(rows, Posts.of(rows, self._lineages))
