"""A plain file cut at line ends, so that each parser can read its own part from the disk."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from jobs.reading.source import BLOCK_BYTES, Source, lines_of

BATCH_BYTES = 4 << 20


@dataclass
class Stretch:
    path: Path
    start: int
    end: int
    longest: int  # Of a line.

    def __iter__(self) -> Iterator[bytes]:
        return chain.from_iterable(lines_of(self._blocks(), self.longest))

    def _blocks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            file.seek(self.start)
            while block := file.read(min(BLOCK_BYTES, self.end - file.tell())):
                yield block


def can_be_cut(source: Source, head: bytes) -> bool:
    """Whether the file starts on disk just as it does when read, and has line feeds."""
    with source.path.open("rb") as file:
        return b"\n" in head and file.read(len(head)) == head


def stretches_of(source: Source, longest: int) -> Iterator[Stretch]:
    start, size = 0, source.path.stat().st_size
    with source.path.open("rb") as file:
        while start < size:
            file.seek(start + BATCH_BYTES)
            while (piece := file.readline(BLOCK_BYTES)) and not piece.endswith(b"\n"):
                pass
            source.position = min(file.tell(), size)
            yield Stretch(source.path, start, source.position, longest)
            start = source.position
