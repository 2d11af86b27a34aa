"""The third step: recent posts wait in their account's shard, and answer a surge's summons.

The steps that count never see text, and only posts that a surge asks for travel on from here.
"""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any

import polars as pl

from udfs.clock import HOUR, MINUTE
from udfs.counting.regions import regions_of
from udfs.counting.settings import CountingSettings
from udfs.counting.topics import with_region_shard
from udfs.evidence.summons import matches
from udfs.parcels import Cargo, Delivery, Parcel, by_shard, pack_rows, split, unpack_rows
from udfs.places.tree import WORLD, Places

_KEPT_OF_EACH_PLACE = 40
_OLDEST_ASKED_FOR = 8 * HOUR
_TICK = pl.col("tick")
_REMOVED_BY = pl.concat_list("post", "original", -pl.col("account")).alias("key")


class Recall:
    def __init__(self, places: Places, settings: CountingSettings) -> None:
        self._settings, self._regions_of = settings, cache(partial(regions_of, places))
        self._kept: dict[Cargo, pl.DataFrame] = {}
        self._room = settings.recent_posts

    def advance(self, delivery: Delivery) -> Iterator[Parcel]:
        # Old posts are dropped after a set number of new ones, however those were delivered.
        while Cargo.POSTS in delivery and len(delivery[Cargo.POSTS]) >= self._room:
            full_at = delivery[Cargo.POSTS]["tick"].sort()[self._room - 1]
            now, delivery = split(delivery, full_at)
            yield from self._take(now)
            self._drop_old(full_at)
        yield from self._take(delivery)

    def _take(self, delivery: Delivery) -> Iterator[Parcel]:
        for cargo in delivery.keys() - {Cargo.SUMMONS}:
            new = delivery[cargo].sort("tick", maintain_order=True)
            self._kept[cargo] = _append(self._kept[cargo], new) if cargo in self._kept else new
        self._room -= len(delivery.get(Cargo.POSTS, ()))
        if Cargo.SUMMONS in delivery and Cargo.POSTS in self._kept:
            witnesses = self._addressed(self._answer(delivery[Cargo.SUMMONS]))
            yield from by_shard(Cargo.WITNESSES, witnesses)
            if Cargo.REMOVALS in self._kept:
                yield from by_shard(Cargo.REMOVALS, self._removals_of(witnesses))

    def _addressed(self, witnesses: pl.DataFrame) -> pl.DataFrame:
        """The world's go to every shard: they are the best sample by which to judge a topic."""
        everywhere = pl.int_range(self._settings.shards, dtype=pl.Int32).implode()
        shards = pl.when(region=WORLD).then(everywhere).otherwise(pl.concat_list("shard"))
        addressed = with_region_shard(witnesses, self._settings.shards)
        return addressed.with_columns(shard=shards).explode("shard")

    def _answer(self, summons: pl.DataFrame) -> pl.DataFrame:
        """A row for each post and region that asked for it, with the topics that it `answers`."""
        posts = self._kept[Cargo.POSTS]
        posts = posts[posts["tick"].search_sorted(summons["sample_since"].sort()[0], "left") :]
        answers = matches(posts, summons, self._regions_of)
        witnesses = posts.drop("keys").rename({"tick": "posted"})[answers["row"]]
        return witnesses.hstack(answers.drop("row"))

    def _removals_of(self, witnesses: pl.DataFrame) -> pl.DataFrame:
        """Removals that came before the summons, which the region could not yet have matched."""
        keys = witnesses.select("tick", "shard", _REMOVED_BY).explode("key")
        earlier = keys.join(self._kept[Cargo.REMOVALS].drop("tick"), on="key")
        return earlier.filter(pl.col("at") < _TICK).select("tick", "at", "key", "shard").unique()

    def _drop_old(self, tick: int) -> None:
        newer = pl.int_range(pl.len(), 0, -1)
        is_recent = newer <= self._settings.recent_posts
        is_recent_there = newer.over("place") <= _KEPT_OF_EACH_PLACE
        posts = self._kept[Cargo.POSTS].filter(
            is_recent | is_recent_there, tick - _OLDEST_ASKED_FOR < _TICK
        )
        # Written out and read back, as a filtered frame would keep all its parent's text alive.
        self._kept[Cargo.POSTS] = unpack_rows(pack_rows(posts))
        if Cargo.REMOVALS in self._kept:
            matters = pl.col("key").is_in(posts.select(_REMOVED_BY.explode().implode())["key"])
            may_be_early = tick - MINUTE < _TICK
            self._kept[Cargo.REMOVALS] = self._kept[Cargo.REMOVALS].filter(matters | may_be_early)
        self._room = self._settings.recent_posts

    def save(self) -> Any:
        return [self._room, {int(cargo): pack_rows(rows) for cargo, rows in self._kept.items()}]

    def restore(self, saved: Any) -> None:
        self._room = saved[0]
        self._kept = {Cargo(cargo): unpack_rows(rows) for cargo, rows in saved[1].items()}


def _append(kept: pl.DataFrame, new: pl.DataFrame) -> pl.DataFrame:
    joined = kept.vstack(new)
    return joined.rechunk() if joined.n_chunks() > 32 else joined
