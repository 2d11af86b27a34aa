"""Which posts answer which summons."""

from collections.abc import Callable

import numpy as np
import polars as pl

from udfs import slots
from udfs.arrays import flat
from udfs.compiled import Array, compiled
from udfs.counting.regions import origins_of

_SIEVE = 2**16


def matches(
    posts: pl.DataFrame, summons: pl.DataFrame, regions_of: Callable[[int, int], tuple[int, ...]]
) -> pl.DataFrame:
    """For each `tick` and `region` that asked, each `row` of `posts` and what it `answers`."""
    rows, topics = _mentions(posts["keys"], summons["topic"].to_numpy())
    about = posts.select("tick", "place", "language", "weight", "account", "time")[rows]
    mention, regions = _in_each_region(about, regions_of)
    asked = _summons_for(summons, topics[mention], regions, about["tick"].to_numpy()[mention])
    is_drawn = (asked >= 0) & (_luck(about)[mention] < summons["sample_rate"].to_numpy()[asked])
    drawn = summons[asked[is_drawn]].with_columns(row=rows[mention[is_drawn]])
    return drawn.group_by("tick", "region", "row").agg(answers="topic")


def _mentions(keys: pl.Series, wanted: Array) -> tuple[Array, Array]:
    """The row and topic of each mention of a wanted topic, and of a few others by chance."""
    offsets, topics = flat(keys)
    sieve = np.zeros(_SIEVE, np.bool_)
    sieve[wanted >> 1 & _SIEVE - 1] = True
    found = np.flatnonzero(sieve[topics[offsets[0] : offsets[-1]] >> 1 & _SIEVE - 1]) + offsets[0]
    return offsets.searchsorted(found, "right") - 1, topics[found]


def _in_each_region(
    posts: pl.DataFrame, regions_of: Callable[[int, int], tuple[int, ...]]
) -> tuple[Array, Array]:
    """Each post's position and a region, for each region that it counts in."""
    origins, which = origins_of(posts["place"].to_numpy(), posts["language"].to_numpy())
    own = [regions_of(*origin) for origin in origins]
    most = max(map(len, own), default=0)
    padded = np.array([r + (0,) * (most - len(r)) for r in own], np.int64).reshape(len(own), most)
    regions = padded[which]
    return regions.nonzero()[0], regions[regions != 0]


def _summons_for(summons: pl.DataFrame, topics: Array, regions: Array, ticks: Array) -> Array:
    """For each mention, the position of the summons whose span it lies in, or -1."""
    own = [summons[name].to_numpy().astype(np.int64) for name in ("topic", "region", "tick")]
    pairs = np.empty(len(summons), np.int64)
    _pair_up(own[0], own[1], pairs)
    order = np.lexsort((own[2], pairs))
    found = np.empty(len(topics), np.int64)
    _pair_up(topics, regions, found)
    _find(pairs[order], own[2][order], found, ticks.astype(np.int64))
    asked = order[found]
    return np.where((found >= 0) & (summons["sample_since"].to_numpy()[asked] <= ticks), asked, -1)


@compiled
def _pair_up(topics: Array, regions: Array, pairs: Array) -> None:
    for n in range(len(topics)):
        pairs[n] = slots.mix(topics[n], regions[n])


@compiled
def _find(pairs: Array, asked_at: Array, wanted: Array, ticks: Array) -> None:
    """Replace each wanted pair by the position of its first summons from its tick on, or by -1."""
    for n in range(len(wanted)):
        low, high = 0, len(pairs)
        while low < high:
            middle = (low + high) // 2
            if (pairs[middle], asked_at[middle]) < (wanted[n], ticks[n]):
                low = middle + 1
            else:
                high = middle
        wanted[n] = low if low < len(pairs) and pairs[low] == wanted[n] else -1


def _luck(posts: pl.DataFrame) -> Array:
    """The same posts are lucky for every topic, so topics that surge together share samples."""
    luck = (posts["account"] // 2 + posts["time"] * 40_503).to_numpy() % 2**20 / 2**20
    return np.where(posts["weight"].to_numpy() > 0, luck, 1)
