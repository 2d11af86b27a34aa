"""JSON objects of no known format, such as twint's and pandas', read as rows of a table."""

from functools import lru_cache
from typing import Any

import msgspec

from udfs.places.locator import Locator
from udfs.posts.post import Post
from udfs.posts.settings import InputSettings
from udfs.posts.tables.columns import Columns
from udfs.posts.tables.rows import RowReader

_MOST_READERS = 256


class ObjectReader:
    def __init__(self, settings: InputSettings, locator: Locator) -> None:
        self._settings = settings
        self._locator = locator
        self._columns = lru_cache(_MOST_READERS)(lambda header: Columns(header, settings))
        self._readers: dict[tuple[object, ...], RowReader] = {}

    def read(self, record: dict[str, Any]) -> Post | None:
        fields = flattened(record)
        header, row = tuple(fields), list(fields.values())
        columns = self._columns(header)
        # Objects share a reader only if their times and ids look alike.
        telling = (*columns.all("time", "zone", "id", "author"),)
        shape = (columns, *(len(row[at]) for at in telling))
        if shape not in self._readers:
            if len(self._readers) >= _MOST_READERS:
                self._readers.clear()
            self._readers[shape] = RowReader(columns, [row], self._settings, self._locator)
        return self._readers[shape].read(row)


def flattened(record: dict[str, Any]) -> dict[str, str]:
    """Cells by name. An inner object gives a cell for each field, and one for the whole."""
    fields = {}
    for name, value in record.items():
        fields[name] = value if type(value) is str else _cell(value)
        if type(value) is dict:
            fields |= {f"{name}.{inner}": _cell(cell) for inner, cell in value.items()}
    return fields


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        return msgspec.json.encode(value).decode()
    return "" if value is None else str(value)
