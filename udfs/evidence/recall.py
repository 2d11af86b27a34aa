"""The third step: recent posts wait in their account's shard, and answer a surge's summons.

The steps that count never see text, and only posts that a surge asks for travel on from here.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from udfs.clock import MINUTE
from udfs.counting.settings import CountingSettings
from udfs.evidence.recent import RecentPosts
from udfs.evidence.summons import Summons, answers
from udfs.evidence.witness import REMOVAL_KEYS
from udfs.parcels import Cargo, Delivery, Parcel, by_shard, pack_rows, split, unpack_rows
from udfs.places.lineages import Lineages
from udfs.places.tree import WORLD, Places
from udfs.shards import region_shards

_TICK = pl.col("tick")
_REMOVED_BY = pl.concat(REMOVAL_KEYS).alias("key")
_NO_REMOVALS = pl.DataFrame(schema={"tick": pl.Int32, "at": pl.Int32, "key": pl.Int64})


class Recall:
    def __init__(self, places: Places, settings: CountingSettings) -> None:
        self._settings = settings
        self._posts = RecentPosts(Lineages(places))
        self._removals = _NO_REMOVALS

    def advance(self, delivery: Delivery) -> Iterator[Parcel]:
        # Old posts are dropped after a set number of new ones, however those were delivered.
        while len(delivery.get(Cargo.POSTS, ())) >= (room := self._room()):
            full_at = delivery[Cargo.POSTS]["tick"].sort()[room - 1]
            now, delivery = split(delivery, full_at)
            yield from self._take(now)
            self._drop_old(full_at)
        yield from self._take(delivery)

    def _room(self) -> int:
        return self._settings.recent_posts - self._posts.new_posts

    def _take(self, delivery: Delivery) -> Iterator[Parcel]:
        if Cargo.POSTS in delivery:
            self._posts.add(delivery[Cargo.POSTS])
        if Cargo.REMOVALS in delivery:
            self._removals = self._removals.vstack(delivery[Cargo.REMOVALS]).rechunk()
        if Cargo.SUMMONS in delivery and (found := list(self._answer(delivery[Cargo.SUMMONS]))):
            witnesses = self._addressed(pl.concat(found, rechunk=True))
            yield from by_shard(Cargo.WITNESSES, witnesses)
            if len(self._removals):
                yield from by_shard(Cargo.REMOVALS, self._removals_of(witnesses))

    def _answer(self, asked: pl.DataFrame) -> Iterator[pl.DataFrame]:
        """A row for each post and region that asked for it, with the topics that it `answers`."""
        summons = Summons.of(asked)
        for block in self._posts:
            rows, answered = answers(block.posts, summons)
            if len(rows):
                drawn = asked["tick", "region", "topic"][answered].hstack([pl.Series("row", rows)])
                drawn = drawn.group_by("tick", "region", "row").agg(answers="topic")
                witnesses = block.rows.drop("keys")[drawn.drop_in_place("row")]
                yield witnesses.rename({"tick": "posted"}).hstack(drawn)

    def _addressed(self, witnesses: pl.DataFrame) -> pl.DataFrame:
        """The world's go to every shard: they are the best sample by which to judge a topic."""
        shards, regions = self._settings.shards, witnesses["region"].to_numpy()
        owners = region_shards(regions, shards)
        is_sent = (owners[:, None] == np.arange(shards)) | (regions == WORLD)[:, None]
        rows, shard = is_sent.nonzero()
        copies: pl.DataFrame = witnesses[rows]
        return copies.hstack([pl.Series("shard", shard)])

    def _removals_of(self, witnesses: pl.DataFrame) -> pl.DataFrame:
        """Removals that came before the summons, which the region could not yet have matched."""
        addresses = pl.concat([witnesses["tick", "shard"]] * len(REMOVAL_KEYS))
        keys = addresses.hstack(witnesses.select(_REMOVED_BY))
        earlier = keys.join(self._removals["at", "key"], on="key")
        return earlier.filter(pl.col("at") < _TICK)["tick", "at", "key", "shard"].unique()

    def _drop_old(self, tick: int) -> None:
        self._posts.thin_out(tick)
        if len(self._removals):
            kept = pl.concat(block.rows.select(_REMOVED_BY) for block in self._posts)
            removed = kept["key"].filter(kept["key"].is_in(self._removals["key"].implode()))
            may_be_early = tick - MINUTE < _TICK
            matters = pl.col("key").is_in(removed.implode())
            self._removals = self._removals.filter(matters | may_be_early)

    def save(self) -> Any:
        return [self._posts.save(), pack_rows(self._removals)]

    def restore(self, saved: Any) -> None:
        self._posts.restore(saved[0])
        self._removals = unpack_rows(saved[1])
