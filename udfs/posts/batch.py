"""Posts gathered one by one, and made into a frame."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import polars as pl
from msgspec.structs import astuple

from udfs.places.locator import Locator
from udfs.posts import native
from udfs.posts.checks import Checks
from udfs.posts.post import Post
from udfs.posts.record import POSTS

_PARSED = pl.Schema([*POSTS.items(), ("line", pl.UInt32())])


class Parsed(NamedTuple):
    posts: pl.DataFrame  # `POSTS`, and `line`: where each row came from.
    rejects: list[tuple[int, str]]  # The line of each bad record, and its cause.
    skipped: int  # Good records that say nothing to count, such as likes and private posts.


class Batch:
    """Native posts are kept as decoded, because they are twice as quick to map by column."""

    def __init__(self) -> None:
        self.posts: list[Post] = []
        self.natives: list[native.NativePost] = []
        self.native_lines: list[int] = []
        self.rejects: list[tuple[int, str]] = []
        self._lines: list[int] = []
        self._skipped = 0

    def add(self, line: int, post: Post | native.NativePost | None) -> None:
        if isinstance(post, Post):
            self.posts.append(post)
            self._lines.append(line)
        elif post is None:
            self._skipped += 1
        else:
            self.natives.append(post)
            self.native_lines.append(line)

    def parsed(self, checks: Checks, locator: Locator) -> Parsed:
        frames = []
        if self.natives:
            columns = native.columns(self.natives, locator)
            frames.append(_frame((*(columns[name] for name in POSTS), self.native_lines)))
        if self.posts:
            frames.append(_frame((*zip(*map(astuple, self.posts), strict=True), self._lines)))
        if not frames:
            return Parsed(_PARSED.to_frame(), self.rejects, self._skipped)
        records = frames[0] if len(frames) == 1 else frames[0].merge_sorted(frames[1], "line")
        posts, rejects = checks.apply(records)
        return Parsed(posts, sorted(self.rejects + rejects), self._skipped)


def _frame(columns: Iterable[Sequence[object]]) -> pl.DataFrame:
    """A count too large for its column becomes unknown."""
    fields = zip(_PARSED.items(), columns, strict=True)
    return pl.DataFrame(
        [pl.Series(n, values, dtype, strict=False) for (n, dtype), values in fields]
    )
