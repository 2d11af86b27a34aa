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


def with_room(array: Array, used: int, more: Array) -> Array:
    """`array`, or a longer one if need be, with `more` after its first `used` elements."""
    if used + len(more) > len(array):
        array = with_room(np.empty(3 * (used + len(more)) // 2, array.dtype), 0, array[:used])
    _as_bytes(array[used : used + len(more)])[:] = _as_bytes(more)  # Or it goes field by field.
    return array


def save_array(array: Array) -> memoryview:
    return _as_bytes(array).data


def restore_array(saved: bytes, like: Array) -> Array:
    """The first dimension may differ from that of `like`."""
    return np.frombuffer(saved, np.uint8).copy().view(like.dtype).reshape(-1, *like.shape[1:])


def _as_bytes(array: Array) -> Array:
    return array.reshape(-1).view(np.uint8)
