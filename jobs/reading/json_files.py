"""Files of JSON: a record a line, an array, or indented objects."""

import re
from collections.abc import Iterator, Sequence

from jobs.reading.documents import objects_of
from jobs.reading.pool import ParserPool, Records
from jobs.reading.source import Source, lines_of
from udfs.posts.batch import Parsed

_BATCH_RECORDS = 8000
_BATCH_BYTES = 8 << 20
_START = re.compile(rb'(?:(?://|#|```).*\n)*\s*(\[\s*)*(\{\s*["}]|\[\s*\]\s*$)')
_RUN_TOGETHER = re.compile(rb'\}\s*\{"')
_WHOLE_LINE = re.compile(rb'\{\s*".*\}\s*')


def is_json(head: bytes) -> bool:
    return _START.match(head) is not None or _is_a_record_a_line(head)


def read_json(source: Source, encoding: str, pool: ParserPool) -> Iterator[Parsed]:
    longest = pool.parser.settings.max_record_bytes
    by_line = _is_a_record_a_line(next(source.utf8(encoding)))
    split = _numbered_lines if by_line else objects_of
    return pool.parse(_batched(split(source.utf8(encoding), longest)))


def _is_a_record_a_line(head: bytes) -> bool:
    """Lines are best where they work, since a broken one cannot spoil the next."""
    lines = [line for line in head.splitlines()[:100] if line.strip()]
    if not lines or lines[0].lstrip().startswith(b"[") or _RUN_TOGETHER.search(lines[0]):
        return False
    if len(lines) == 1:  # Perhaps only the start of a long one.
        return lines[0].startswith(b'{"')
    whole = [_WHOLE_LINE.fullmatch(line) is not None for line in lines]
    return whole[0] or 2 * sum(whole) >= len(lines)


def _numbered_lines(blocks: Iterator[bytes], longest: int) -> Iterator[Records]:
    first = 1
    for lines in lines_of(blocks, longest):
        yield Records(range(first, first + len(lines)), lines)
        first += len(lines)


def _batched(pieces: Iterator[tuple[Sequence[int], list[bytes]]]) -> Iterator[Records]:
    lines: list[int] = []
    records: list[bytes] = []
    size = 0
    for more_lines, more_records in pieces:
        lines += more_lines
        records += more_records
        size += sum(map(len, more_records))
        if len(records) >= _BATCH_RECORDS or size >= _BATCH_BYTES:
            yield Records(lines, records)
            lines, records, size = [], [], 0
    yield Records(lines, records)
