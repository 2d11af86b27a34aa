"""CSV and its kin: finding the separator and the header, and numbering the rows."""

import csv
from collections.abc import Iterator
from itertools import islice
from typing import Any

from jobs.reading.source import Source, lines_of
from udfs.posts.post import BadRecord
from udfs.posts.settings import InputSettings
from udfs.posts.tables.columns import Columns, MissingColumn

NumberedRows = Iterator[tuple[int, list[str] | BadRecord]]

_SEPARATORS = ",\t;|"
_LINES_ABOVE_HEADER = 30
_LONGEST_HEADER = 1 << 16
_MOST_LINES_IN_A_ROW = 1000


class DelimitedTable:
    """The header is the first line that names a text, an author and a time."""

    def __init__(self, source: Source, encoding: str, settings: InputSettings) -> None:
        self._source, self._encoding = source, encoding
        self._longest = settings.max_record_bytes
        csv.field_size_limit(max(self._longest, csv.field_size_limit()))
        self._header_line, self._separator, self.columns = self._find_header(settings)
        self._width = len(self.columns.header)
        is_spaced = all(name.startswith(" ") for name in self.columns.header[1:])
        self._dialect: dict[str, Any] = {
            "delimiter": self._separator,
            "skipinitialspace": is_spaced,
        }

    def rows(self) -> NumberedRows:
        """Each row that is not empty, as wide as the header, with the line that it starts on."""
        lines = _Rewindable(islice(self._lines(), self._header_line, None), self._longest)
        line = self._header_line + 1
        while True:
            try:
                for row in csv.reader(lines, strict=True, **self._dialect):
                    if len(row) != self._width and len(lines.taken) > 1:
                        raise csv.Error
                    if any(row) and row != self.columns.header:
                        yield from self._fitted(line, row)
                    line += lines.accept()
            except csv.Error:
                # A stray quote would swallow the rows after it, so its line is read alone.
                yield from self._read_alone(line, lines.rewind())
                line += 1
            else:
                return

    def _read_alone(self, line: int, text: str) -> NumberedRows:
        if len(text) > self._longest:
            yield line, BadRecord(f"larger than {self._longest} bytes (input.max_record_bytes)")
            return
        unquoted = text.rstrip("\r\n").split(self._separator)
        lenient = next(csv.reader([text], **self._dialect))
        fitting = (row for row in (unquoted, lenient) if len(row) == self._width)
        yield line, next(fitting, None) or BadRecord("a quote is not closed, or not doubled")

    def _fitted(self, line: int, row: list[str]) -> NumberedRows:
        if any(cell.strip() for cell in row[self._width :]):
            yield line, BadRecord(f"{len(row)} cells under {self._width} columns")
        elif len(row) == self._width and row[0].strip():
            yield line, row
        elif "".join(row).strip():
            yield line, row[: self._width] + [""] * (self._width - len(row))

    def _lines(self) -> Iterator[str]:
        for lines in lines_of(self._source.utf8(self._encoding), self._longest):
            yield from [line.decode(errors="replace") for line in lines]

    def _find_header(self, settings: InputSettings) -> tuple[int, str, Columns]:
        widest, complaint = -1, MissingColumn("it is empty")
        for number, line in enumerate(islice(self._lines(), _LINES_ABOVE_HEADER), 1):
            for separator in _SEPARATORS if line.strip() else ():
                header = next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator))
                try:
                    return number, separator, Columns(header, settings)
                except MissingColumn as missing:
                    if (width := len(header)) > widest * 1.5:
                        widest, complaint = width, missing
        raise complaint


class _Rewindable:
    """Lines that are kept until the row that they make is accepted."""

    def __init__(self, lines: Iterator[str], longest: int) -> None:
        self.taken: list[str] = []
        self._again: list[str] = []
        self._lines, self._longest = lines, longest

    def __iter__(self) -> Iterator[str]:
        while line := self._again.pop() if self._again else next(self._lines, ""):
            self.taken.append(line)
            if len(line) > self._longest or len(self.taken) > _MOST_LINES_IN_A_ROW:
                raise csv.Error
            yield line

    def accept(self) -> int:
        count = len(self.taken)
        self.taken.clear()
        return count

    def rewind(self) -> str:
        """The row's first line. The others will be read again."""
        self._again += reversed(self.taken[1:])
        first = self.taken[0]
        self.taken.clear()
        return first
