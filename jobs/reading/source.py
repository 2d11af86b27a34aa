"""One file as UTF-8, whatever its compression and encoding."""

import codecs
import lzma
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import filterfalse, islice
from pathlib import Path

import chardet
from backports.zstd import ZstdError
from isal import isal_zlib
from xopen import xopen

# What reading raises for a damaged or unfinished file.
DAMAGE = (OSError, EOFError, UnicodeError, zlib.error, isal_zlib.error, lzma.LZMAError, ZstdError)

_BLOCK_BYTES = 1 << 18
_EVIDENCE_BYTES = 1 << 15
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874"),
    *("cp932", "cp949", "gb18030", "big5"),
)


class Source:
    """A file that can be read more than once."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.position = 0  # How far the latest reading has come, in bytes on disk.

    def blocks(self) -> Iterator[bytes]:
        """Decompressed. All that comes before any damage is given before it is raised."""
        block = bytearray()
        with self.path.open("rb") as file, xopen(file, "rb", threads=0) as stream:
            try:
                for piece in iter(partial(stream.read1, _BLOCK_BYTES), b""):
                    block += piece
                    if len(block) >= _BLOCK_BYTES:
                        self.position = file.tell()
                        yield bytes(block)
                        block.clear()
            except DAMAGE:
                if block:
                    yield bytes(block)
                raise
        yield bytes(block)

    def encoding(self, most_blocks: int | None = None) -> str:
        """Judged by the first lines that are not plain ASCII, which may come late in a file."""
        evidence = next(self.blocks())[:_EVIDENCE_BYTES]
        if b"\0" not in evidence[:100]:  # Wide characters cannot be cut into lines as bytes.
            evidence = b""
            with suppress(*DAMAGE):
                for lines in lines_of(islice(self.blocks(), most_blocks), 8 * _BLOCK_BYTES):
                    evidence += b"".join(filterfalse(bytes.isascii, lines))
                    if len(evidence) >= _EVIDENCE_BYTES:
                        break
        found = chardet.detect(evidence, include_encodings=_USUAL_ENCODINGS)
        return found["encoding"] or "utf-8"

    def utf8(self, encoding: str) -> Iterator[bytes]:
        """Blocks with no byte-order mark. Bytes that are already meant as UTF-8 go unchecked."""
        blocks = self.blocks()
        if codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig", "ascii"):
            blocks = (text.encode() for text in codecs.iterdecode(blocks, encoding, "replace"))
        yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        yield from blocks


def lines_of(blocks: Iterable[bytes], longest: int) -> Iterator[list[bytes]]:
    """Each block's whole lines, with their ends. A line over `longest` is cut just past that."""
    unfinished = bytearray()
    try:
        for block in blocks:
            # A last carriage return may be half of a line end.
            end = block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1
            if end:
                yield (bytes(unfinished) + block[:end]).splitlines(keepends=True)
                unfinished.clear()
            unfinished += block[end : end + max(longest + 1 - len(unfinished), 0)]
    except DAMAGE:
        yield bytes(unfinished).splitlines(keepends=True)[:-1]
        raise
    yield bytes(unfinished).splitlines(keepends=True)
