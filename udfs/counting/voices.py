"""Voices on their way from an account shard to the topic shards.

Posts of one tick, place and language form a run. Every topic shard hears of every run, so each
knows the whole traffic of every region, and gets those of the run's topics that are its own.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl

from udfs.arrays import list_column, starts_run
from udfs.compiled import Array, compiled
from udfs.parcels import Cargo, Parcel
from udfs.posts.record import Kind
from udfs.slots import shard_of
from udfs.topics.scanner import Found
from udfs.trust.conduct import Weighed


def voice_parcels(
    source: int, shards: int, records: pl.DataFrame, found: Found, weighed: Weighed
) -> Iterator[Parcel]:
    posts = np.flatnonzero(records["kind"].to_numpy() == Kind.POST)
    origins = records.select("tick", "place", "language")[posts]
    firsts = np.flatnonzero(origins.select(starts_run(*origins.columns)).to_series().to_numpy())
    runs = origins[firsts].with_columns(
        source=pl.lit(source, pl.UInt8),
        posts=np.diff(firsts, append=len(posts)).astype(np.uint32),
        weight=np.add.reduceat(weighed.posts[posts], firsts, dtype=np.uint32),
    )
    # Notices have no topics, so a run's topics reach to where those of the next one start.
    bounds = np.append(found.offsets[posts[firsts]], len(found.keys))
    offsets = np.zeros((shards, len(bounds)), np.int64)
    topics = np.empty((shards, len(found.keys)), np.int64)
    weights = np.empty((shards, len(found.keys)), np.uint8)
    _deal(bounds, found.keys, weighed.voices, offsets, topics, weights)
    for shard, ends in enumerate(offsets):
        own = runs.with_columns(
            topics=list_column(ends, topics[shard, : ends[-1]]),
            weights=list_column(ends, weights[shard, : ends[-1]]),
        )
        yield Parcel(Cargo.VOICES, shard, own)


@compiled
def _deal(
    bounds: Array, keys: Array, voices: Array, offsets: Array, topics: Array, weights: Array
) -> None:
    for run in range(len(bounds) - 1):
        for shard in range(len(offsets)):
            offsets[shard, run + 1] = offsets[shard, run]
        for at in range(bounds[run], bounds[run + 1]):
            shard = shard_of(keys[at], len(offsets))
            topics[shard, offsets[shard, run + 1]] = keys[at]
            weights[shard, offsets[shard, run + 1]] = voices[at]
            offsets[shard, run + 1] += 1
