"""Parquet, read a part at a time as rows of text."""

from pathlib import Path

import polars as pl

from jobs.reading.delimited import NumberedRows
from udfs.posts.settings import InputSettings
from udfs.posts.tables.columns import Columns

MAGIC = b"PAR1"

_ROWS_AT_A_TIME = 20_000


class ParquetTable:
    def __init__(self, path: Path, settings: InputSettings) -> None:
        table = pl.scan_parquet(path.absolute(), glob=False)
        cells = [_as_text(name, dtype) for name, dtype in table.collect_schema().items()]
        self._table = table.select(cell for cell in cells if cell is not None).fill_null("")
        self.columns = Columns(self._table.collect_schema().names(), settings)

    def rows(self) -> NumberedRows:
        first = 1
        for part in self._table.collect_batches(chunk_size=_ROWS_AT_A_TIME):
            yield from enumerate(map(list, part.iter_rows()), first)
            first += part.height


def _as_text(name: str, dtype: pl.DataType) -> pl.Expr | None:
    column = pl.selectors.by_name(name).as_expr()
    if dtype == pl.Struct:
        return column.struct.json_encode()
    return (
        None if dtype.is_nested() or dtype in (pl.Binary, pl.Duration) else column.cast(pl.String)
    )
