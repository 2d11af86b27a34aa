"""One file as UTF-8, whatever its compression and encoding."""

import codecs
from collections.abc import Iterable, Iterator
from io import BufferedIOBase, BytesIO
from itertools import islice
from pathlib import Path
from typing import cast

import chardet
from xopen import xopen

BLOCK_BYTES = 1 << 18
_READ_BYTES = 1 << 15  # A decompressor drops the whole of a read that meets damage.
_EVIDENCE_BYTES = 1 << 15
_USUAL_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp874"),
    *("cp932", "cp949", "gb18030", "big5"),
)
_PRIOR: dict[str | None, int] = {"Windows-1252": 2}  # Much the commonest, where evidence is thin.


class Source:
    """A file that can be read more than once."""

    def __init__(self, path: Path, name: str) -> None:
        self.path, self.name = path, name
        self.position = 0  # How far the latest reading has come, in bytes on disk.
        self.damage: str | None = None  # Why a reading stopped short of the end.

    def blocks(self) -> Iterator[bytes]:
        """Decompressed, as far as the file is sound. There is always at least one."""
        block = bytearray()
        with self.path.open("rb") as file:
            try:
                with cast(BufferedIOBase, xopen(file, "rb", threads=0)) as stream:
                    while piece := stream.read1(_READ_BYTES):
                        block += piece
                        if len(block) >= BLOCK_BYTES:
                            self.position = file.tell()
                            yield bytes(block)
                            block.clear()
            except Exception as error:  # Each decompressor has errors of its own, with no base.
                self.damage = str(error)
        yield bytes(block)

    def encoding(self, most_blocks: int | None = None) -> str:
        """Judged by the first lines that are not plain ASCII, which may come late in a file."""
        evidence = next(self.blocks())[:_EVIDENCE_BYTES]
        if b"\0" not in evidence[:100]:  # Wide characters cannot be cut into lines as bytes.
            evidence = b""
            for lines in lines_of(islice(self.blocks(), most_blocks), BLOCK_BYTES):
                evidence += b"".join(line for line in lines if not line.isascii())
                if len(evidence) >= _EVIDENCE_BYTES:
                    break
            # To chardet, one character that was cut in half rules UTF-8 out.
            if _is_mostly_utf8(evidence):
                return "utf-8"
        found = chardet.detect_all(
            evidence, ignore_threshold=True, include_encodings=_USUAL_ENCODINGS
        )
        best = max(found, key=lambda one: one["confidence"] * _PRIOR.get(one["encoding"], 1))
        return best["encoding"] or "utf-8"

    def utf8(self, encoding: str) -> Iterator[bytes]:
        """Blocks with no byte-order mark. Bytes that are already meant as UTF-8 go unchecked."""
        blocks = self.blocks()
        if not is_utf8(encoding):
            blocks = (text.encode() for text in codecs.iterdecode(blocks, encoding, "replace"))
        yield next(blocks, b"").removeprefix(codecs.BOM_UTF8)
        yield from blocks


def is_utf8(encoding: str) -> bool:
    return codecs.lookup(encoding).name in ("utf-8", "utf-8-sig", "ascii")


def _is_mostly_utf8(evidence: bytes) -> bool:
    text = evidence.decode(errors="replace")
    beyond_ascii = len(text) - len(text.encode("ascii", "ignore"))
    return 4 * (text.count("\ufffd") - evidence.count("\ufffd".encode())) <= beyond_ascii


def lines_of(blocks: Iterable[bytes], longest: int) -> Iterator[list[bytes]]:
    """Each block's whole lines, with their ends. A line over `longest` is cut, but stays over."""
    unfinished = bytearray()
    for block in blocks:
        # A last carriage return may be half of a line end.
        if end := block.rfind(b"\n") + 1 or block.rfind(b"\r", 0, -1) + 1:
            yield _split(b"".join((unfinished, memoryview(block)[:end])))
            unfinished.clear()
        unfinished += block[end : end + max(longest + 1 - len(unfinished), 0)]
    yield _split(bytes(unfinished))


def _split(text: bytes) -> list[bytes]:
    """A search for line feeds alone is four times as quick."""
    return text.splitlines(keepends=True) if b"\r" in text else BytesIO(text).readlines()
