"""Files of JSON: a record a line, an array, or indented objects."""

import re
from collections import deque
from collections.abc import Iterator, Sequence

from jobs.reading.documents import objects_of
from jobs.reading.pool import ParserPool, Records
from jobs.reading.source import Source, is_utf8, lines_of
from jobs.reading.stretches import BATCH_BYTES, can_be_cut, stretches_of
from udfs.posts.batch import Parsed

_START = re.compile(rb'(?:(?://|#|```).*\n)*\s*(\[\s*)*(\{\s*["}]|\[\s*\]\s*$)')
_RUN_TOGETHER = re.compile(rb'\}\s*\{"')
_WHOLE_LINE = re.compile(rb'\{\s*".*\}\s*')


def is_json(head: bytes) -> bool:
    return _START.match(head) is not None or _is_a_record_a_line(head)


def read_json(source: Source, encoding: str, pool: ParserPool) -> Iterator[Parsed]:
    longest, head = pool.parser.settings.max_record_bytes, next(source.utf8(encoding))
    if not _is_a_record_a_line(head):
        return _read_objects(source.utf8(encoding), longest, pool)
    if is_utf8(encoding) and can_be_cut(source, head):
        return _read_lines(stretches_of(source, longest), pool)
    return _read_lines(_batched(lines_of(source.utf8(encoding), longest)), pool)


def _is_a_record_a_line(head: bytes) -> bool:
    """Lines are best where they work, since a broken one cannot spoil the next."""
    lines = [line for line in head.splitlines()[:100] if line.strip()]
    if not lines or lines[0].lstrip().startswith(b"[") or _RUN_TOGETHER.search(lines[0]):
        return False
    if len(lines) == 1:  # Perhaps only the start of a long one.
        return lines[0].startswith(b'{"')
    whole = [_WHOLE_LINE.fullmatch(line) is not None for line in lines]
    return whole[0] or 2 * sum(whole) >= len(lines)


def _read_lines(batches: Iterator[Records], pool: ParserPool) -> Iterator[Parsed]:
    first = 1
    for parsed, count in pool.parse(batches):
        yield _placed(parsed, range(first, first + count))
        first += count


def _read_objects(blocks: Iterator[bytes], longest: int, pool: ParserPool) -> Iterator[Parsed]:
    lines = deque[int]()

    def objects() -> Iterator[list[bytes]]:
        for own_lines, found in objects_of(blocks, longest):
            lines.extend(own_lines)
            yield found

    for parsed, count in pool.parse(_batched(objects())):
        yield _placed(parsed, [lines.popleft() for _ in range(count)])


def _placed(parsed: Parsed, lines: Sequence[int]) -> Parsed:
    return parsed._replace(rejects=[(lines[at], why) for at, why in parsed.rejects])


def _batched(pieces: Iterator[list[bytes]]) -> Iterator[Records]:
    records: list[bytes] = []
    size = 0
    for more in pieces:
        records += more
        size += sum(map(len, more))
        if size >= BATCH_BYTES:
            yield records
            records, size = [], 0
    yield records
