"""Simulated columns as the product's post record."""

import polars as pl

from jobs.simulator.chance import Floats
from udfs.places.tree import WORLD
from udfs.posts.record import POSTS, Kind


def records(columns: pl.DataFrame, kind: Kind = Kind.POST) -> pl.DataFrame:
    """The columns in the POSTS schema. Those not given are unknown."""
    if columns.is_empty():
        return pl.DataFrame(schema=POSTS)
    known = columns.with_columns(kind=pl.lit(int(kind)), sensitive=False)
    return known.select(
        (pl.col(name) if name in known else pl.lit(None)).cast(dtype).alias(name)
        for name, dtype in POSTS.items()
    )


def deletions(posts: pl.DataFrame, delays: Floats) -> pl.DataFrame:
    """A notice for each post, so many seconds after it."""
    time = pl.col("time") + pl.Series(delays * 1000).cast(pl.Int64)
    return records(posts.select("id", "author", time=time, place=WORLD), Kind.DELETE)
