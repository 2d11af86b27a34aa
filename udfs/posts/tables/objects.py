"""JSON objects of no known format, such as twint's and pandas', read as rows of a table."""

from functools import lru_cache
from typing import Any

import msgspec

from udfs.places.locator import Locator
from udfs.posts.post import Post
from udfs.posts.settings import InputSettings
from udfs.posts.tables.columns import Columns
from udfs.posts.tables.rows import RowReader

_MOST_SHAPES = 256


class ObjectReader:
    def __init__(self, settings: InputSettings, locator: Locator) -> None:
        self._settings = settings
        self._locator = locator
        self._columns = lru_cache(_MOST_SHAPES)(self._columns_in_use)
        self._readers: dict[tuple[object, ...], RowReader] = {}

    @property
    def has_read(self) -> bool:
        return bool(self._readers)

    def read(self, record: dict[str, Any]) -> Post | None:
        fields = _flattened(record)
        columns, telling = self._columns(tuple(fields))
        values = map(fields.__getitem__, columns.header)
        row = [value if type(value) is str else _cell(value) for value in values]
        # Objects share a reader only if their times and ids look alike.
        shape = (columns, *[len(row[at]) for at in telling])
        if shape not in self._readers:
            if len(self._readers) >= _MOST_SHAPES:
                self._readers.clear()
            self._readers[shape] = RowReader(columns, [row], self._settings, self._locator)
        return self._readers[shape].read(row)

    def _columns_in_use(self, header: tuple[str, ...]) -> tuple[Columns, list[int]]:
        columns = Columns(Columns(header, self._settings).names_in_use(), self._settings)
        times = {at for way in columns.times for at in way}
        return columns, [*times, *columns.all("id", "author")]


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """An inner object stays, and gives a field of its own for each of its fields."""
    inner = [(name, value) for name, value in record.items() if type(value) is dict]
    return record | {f"{name}.{key}": item for name, value in inner for key, item in value.items()}


def _cell(value: object) -> str:
    if isinstance(value, dict | list):
        return msgspec.json.encode(value).decode()
    return "" if value is None else str(value)
