"""Files that are tables, read into batches of posts."""

from collections.abc import Iterator
from itertools import islice
from typing import Protocol

from jobs.reading.delimited import NumberedRows
from udfs.posts.batch import Batch, Parsed
from udfs.posts.parser import Parser
from udfs.posts.post import BadRecord
from udfs.posts.tables.columns import Columns
from udfs.posts.tables.rows import RowReader

_SAMPLE_ROWS = 200
_BATCH_ROWS = 4000


class Table(Protocol):
    columns: Columns

    def rows(self) -> NumberedRows: ...


def reader_for(table: Table, parser: Parser) -> RowReader:
    """Raises `BadRecord` if the table has no text, or its order of day and month is unclear."""
    sample = [row for _, row in islice(_good_rows(table), _SAMPLE_ROWS)]
    reader = RowReader(table.columns, sample, parser.settings, parser.locator)
    if not reader.has_text:
        raise BadRecord("the column taken for the text is empty: give --text-column")
    if reader.clock.needs_day_order:
        reader.clock.learn_day_order(_good_rows(table))
    return reader


def read_table(table: Table, reader: RowReader, parser: Parser) -> Iterator[Parsed]:
    batch = Batch(parser.locator)
    for count, (line, row) in enumerate(table.rows(), 1):
        try:
            if isinstance(row, BadRecord):
                raise row
            batch.add(line, reader.read(row))
        except BadRecord as bad:
            batch.rejects.append((line, str(bad)))
        if count % _BATCH_ROWS == 0:
            yield batch.parsed(parser.checks)
            batch = Batch(parser.locator)
    yield batch.parsed(parser.checks)


def _good_rows(table: Table) -> Iterator[tuple[int, list[str]]]:
    return ((line, row) for line, row in table.rows() if isinstance(row, list))
