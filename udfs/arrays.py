"""Between numpy arrays, Polars list columns and saved bytes."""

import numpy as np
import polars as pl
import pyarrow as pa

from udfs.compiled import Array


def list_column(offsets: Array, values: Array) -> pl.Series:
    return pl.Series(pa.LargeListArray.from_arrays(offsets, values))


def flat(column: pl.Series) -> tuple[Array, Array]:
    """The offsets and values of a list column."""
    lists = column.to_arrow()
    return lists.offsets.to_numpy(), lists.values.to_numpy()


def starts_run(*names: str) -> pl.Expr:
    """Whether a row differs from the one before it in any of these columns."""
    return pl.any_horizontal(pl.col(names).ne_missing(pl.col(names).shift()))


def save_array(array: Array) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def restore_array(saved: bytes, like: Array) -> Array:
    """The first dimension may differ from that of `like`."""
    return np.frombuffer(saved, np.uint8).copy().view(like.dtype).reshape(-1, *like.shape[1:])
