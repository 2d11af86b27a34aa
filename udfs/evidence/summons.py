"""Which posts answer which summons."""

from typing import NamedTuple

import numpy as np
import polars as pl

from udfs import slots
from udfs.arrays import flat
from udfs.compiled import Array, compiled
from udfs.places.lineages import NOWHERE, Lineages

_SIEVE = 2**15


class Posts(NamedTuple):
    """What a summons looks at. Post `n` has the topics `keys[offsets[n] : offsets[n + 1]]`."""

    ticks: Array
    luck: Array
    regions: Array
    offsets: Array
    keys: Array

    @classmethod
    def of(cls, rows: pl.DataFrame, lineages: Lineages) -> Posts:
        ticks, accounts, times, weights, places, languages = (
            rows[name].to_numpy()
            for name in ("tick", "account", "time", "weight", "place", "language")
        )
        # The same posts are lucky for every topic, so topics that surge together share samples.
        luck = np.where(weights > 0, (accounts // 2 + times * 40_503) % 2**20 / 2**20, 1)
        regions = lineages.of(places, languages).astype(np.uint32)
        return cls(ticks.copy(), luck.astype(np.float32), regions, *flat(rows["keys"]))


class Summons(NamedTuple):
    """In the order of pair and tick. Most mentions are ruled out by a sieve, with no search."""

    pairs: Array  # A key for each one's topic and region.
    ticks: Array
    since: Array
    rates: Array
    topics_since: Array  # A sieve: the earliest tick that any topic of each hash is wanted from.
    pairs_since: Array  # The same for pairs.
    order: Array  # Where each stood in the frame that it came in.

    @classmethod
    def of(cls, rows: pl.DataFrame) -> Summons:
        topics, regions, ticks, since, rates = (
            rows[name].to_numpy(writable=True)
            for name in ("topic", "region", "tick", "sample_since", "sample_rate")
        )
        pairs = np.empty(len(rows), np.int64)
        by_topic, by_pair = np.full((2, _SIEVE), np.iinfo(np.int32).max, np.int32)
        _sieve(topics, regions, since, pairs, by_topic, by_pair)
        order = np.lexsort((ticks, pairs))
        return cls(pairs[order], ticks[order], since[order], rates[order], by_topic, by_pair, order)


def answers(posts: Posts, summons: Summons) -> tuple[Array, Array]:
    """The row of a post and the row of a summons, for each time that one answers the other."""
    first = int(posts.ticks.searchsorted(summons.since.min()))
    most = (posts.offsets[-1] - posts.offsets[first]) * posts.regions.shape[1]
    found = np.empty((most, 2), np.int32)
    rows, asked = found[: _answer(posts, first, summons, found)].T.copy()
    return rows, asked


@compiled
def _sieve(
    topics: Array, regions: Array, since: Array, pairs: Array, by_topic: Array, by_pair: Array
) -> None:
    for n in range(len(topics)):
        pairs[n] = slots.mix(topics[n], regions[n])
        by_topic[_mesh(topics[n])] = min(by_topic[_mesh(topics[n])], since[n])
        by_pair[_mesh(pairs[n])] = min(by_pair[_mesh(pairs[n])], since[n])


@compiled
def _answer(posts: Posts, first: int, summons: Summons, found: Array) -> int:
    count = 0
    for row in range(first, len(posts.ticks)):
        tick = posts.ticks[row]
        for topic in posts.keys[posts.offsets[row] : posts.offsets[row + 1]]:
            if summons.topics_since[_mesh(topic)] > tick:
                continue
            for region in posts.regions[row]:
                pair = slots.mix(topic, region)
                if region == NOWHERE or summons.pairs_since[_mesh(pair)] > tick:
                    continue
                at = _first_from(summons, pair, tick)
                is_asked = at < len(summons.pairs) and summons.pairs[at] == pair
                if is_asked and summons.since[at] <= tick and posts.luck[row] < summons.rates[at]:
                    found[count, 0], found[count, 1], count = row, summons.order[at], count + 1
    return count


@compiled
def _first_from(summons: Summons, pair: int, tick: int) -> int:
    low, high = 0, len(summons.pairs)
    while low < high:
        middle = (low + high) // 2
        if (summons.pairs[middle], summons.ticks[middle]) < (pair, tick):
            low = middle + 1
        else:
            high = middle
    return low


@compiled
def _mesh(key: int) -> np.uint64:
    return np.uint64(key >> 1 & _SIEVE - 1)
