"""JSON that is not one record a line: arrays and indented objects, cut up without loading them."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

_QUOTE, _OPEN, _CLOSE, _NEWLINE = b'"{}\n'


def objects_of(blocks: Iterable[bytes], longest: int) -> Iterator[tuple[list[int], list[bytes]]]:
    """Each block's outermost objects and their lines. One over `longest` is cut just past that."""
    scanner = _Scanner()
    unfinished, unfinished_line = bytearray(), 0
    for block in blocks:
        lines, objects, start = [], [], 0
        for position, line, opens in scanner.edges(block):
            if opens:
                start, unfinished_line = position, line
            else:
                lines.append(unfinished_line)
                objects.append(bytes(unfinished) + block[start : position + 1])
                unfinished.clear()
        if scanner.depth:
            unfinished += block[start : start + max(longest + 1 - len(unfinished), 0)]
        yield lines, objects
    if unfinished:
        yield [unfinished_line], [bytes(unfinished)]


class _Scanner:
    """Follows strings and braces from one block to the next."""

    def __init__(self) -> None:
        self.depth = 0
        self._line = 1
        self._in_string = False
        self._escaping = False

    def edges(self, block: bytes) -> Iterator[tuple[int, int, bool]]:
        """The position and line of each outermost brace, and whether it opens."""
        plain = np.frombuffer(self._without_escapes(block), np.uint8)
        braces = self._outside_strings(plain, np.flatnonzero((plain == _OPEN) | (plain == _CLOSE)))
        opens = plain[braces] == _OPEN
        depths = self.depth + np.cumsum(np.where(opens, 1, -1))
        floor = np.minimum(np.minimum.accumulate(depths), 0)  # A stray brace closes nothing.
        depths -= floor
        is_stray = np.diff(floor, prepend=0) < 0
        outermost = (depths == opens) & ~is_stray
        newlines = np.flatnonzero(plain == _NEWLINE)
        lines = self._line + newlines.searchsorted(braces[outermost])
        self._line += len(newlines)
        self.depth = int(depths[-1]) if len(depths) else self.depth
        return zip(
            braces[outermost].tolist(), lines.tolist(), opens[outermost].tolist(), strict=True
        )

    def _without_escapes(self, block: bytes) -> bytes:
        if self._escaping and block:
            block = b"_" + block[1:]
        if b'\\"' in block or block.endswith(b"\\"):
            block = block.replace(b"\\\\", b"__").replace(b'\\"', b"__")
        self._escaping = block.endswith(b"\\") if block else self._escaping
        return block

    def _outside_strings(
        self, plain: NDArray[np.uint8], positions: NDArray[np.intp]
    ) -> NDArray[np.intp]:
        quotes = np.flatnonzero(plain == _QUOTE)
        outside: NDArray[np.intp] = positions[quotes.searchsorted(positions) % 2 == self._in_string]
        self._in_string ^= len(quotes) % 2 == 1
        return outside
