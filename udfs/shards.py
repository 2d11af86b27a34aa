"""Shards: the fixed set of keys that state lives under, whatever the job's parallelism."""

from functools import cache

import mmh3
import numpy as np
from numpy.typing import NDArray

from udfs.places.tree import WORLD
from udfs.topics.languages import board_of


def region_shard(woeid: int, lang: str | None, shards: int) -> int:
    """The shard that makes the boards of a region, or of one language in it.

    Neighbouring shards share a subtask. Counting from the world's puts the two busiest boards,
    the world's and its English one, at opposite ends of the default eight.
    """
    return (_hash(woeid, lang) - _hash(WORLD, None)) % shards


def region_shards(regions: NDArray[np.uint32], shards: int) -> NDArray[np.int32]:
    distinct, which = np.unique(regions, return_inverse=True)
    return np.array([_owner(region, shards) for region in distinct.tolist()], np.int32)[which]


def _hash(woeid: int, lang: str | None) -> int:
    return mmh3.hash(f"{woeid}/{lang or ''}", signed=False)


@cache
def _owner(region: int, shards: int) -> int:
    return region_shard(*board_of(region), shards)
