"""Posts gathered one by one, and made into a frame."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import polars as pl
from msgspec.structs import astuple

from udfs.places.locator import Locator
from udfs.posts import native
from udfs.posts.account_dates import account_dates
from udfs.posts.checks import Checks
from udfs.posts.post import Post
from udfs.posts.record import POSTS

_PARSED = pl.Schema([*POSTS.items(), ("line", pl.UInt32())])
_WORTH_A_FRAME = 200


class Parsed(NamedTuple):
    posts: pl.DataFrame  # `POSTS`, and `line`: where each row came from.
    rejects: list[tuple[int, str]]  # The line of each bad record, and its cause.
    skipped: int  # Good records that say nothing to count, such as likes and private posts.


class Batch:
    """Native posts are kept as decoded, because they are twice as quick to map by column."""

    def __init__(self, locator: Locator) -> None:
        self._locator = locator
        self._frames: list[pl.DataFrame] = []
        self.posts: list[Post] = []
        self.natives: list[native.NativePost] = []
        self.native_lines: list[int] = []
        self.rejects: list[tuple[int, str]] = []
        self.lines: list[int] = []
        self._skipped = 0

    def add(self, line: int, post: Post | native.NativePost | None) -> None:
        if isinstance(post, Post):
            self.posts.append(post)
            self.lines.append(line)
        elif post is None:
            self._skipped += 1
        else:
            self.natives.append(post)
            self.native_lines.append(line)

    def flush(self) -> None:
        """Turn what has been added into columns, and let its objects go."""
        if self.natives:
            columns = native.columns(self.natives, self._locator)
            self._frames.append(_frame(columns, self.native_lines))
            self.natives, self.native_lines = [], []
        if len(self.posts) >= _WORTH_A_FRAME:
            self._flush_posts()

    def parsed(self, checks: Checks) -> Parsed:
        self.flush()
        self._flush_posts()
        if not self._frames:
            return Parsed(_PARSED.to_frame(), self.rejects, self._skipped)
        records = pl.concat(self._frames, rechunk=True)
        if not records["line"].is_sorted():
            records = records.sort("line", maintain_order=True)
        posts, rejects = checks.apply(records)
        return Parsed(posts, sorted(self.rejects + rejects), self._skipped)

    def _flush_posts(self) -> None:
        if self.posts:
            columns = zip(*map(astuple, self.posts), strict=True)
            self._frames.append(_frame(dict(zip(POSTS, columns, strict=True)), self.lines))
            self.posts, self.lines = [], []


def _frame(columns: dict[str, Sequence[Any]], lines: list[int]) -> pl.DataFrame:
    """A count too large for its column becomes unknown."""
    columns |= {"account_created": account_dates(columns["account_created"]), "line": lines}
    return pl.DataFrame(
        [pl.Series(name, columns[name], dtype, strict=False) for name, dtype in _PARSED.items()]
    )
