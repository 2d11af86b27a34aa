"""Posts gathered into one frame, past the checks that every format shares."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from msgspec.structs import astuple

from udfs.posts.post import BadRecord, Post
from udfs.posts.record import POSTS
from udfs.posts.settings import InputSettings
from udfs.posts.text import repeated_text

LONGEST_NAME = 512  # Characters of an id, an account or a given topic.
_EARLIEST_MS = 315_532_800_000  # 1980. Anything before it is an unset clock.
_PARSED = pl.Schema([*POSTS.items(), ("line", pl.UInt32())])


class Parsed(NamedTuple):
    posts: pl.DataFrame  # `POSTS`, and `line`: where each row came from.
    rejects: list[tuple[int, str]]  # The line of each bad record, and its cause.
    skipped: int  # Good records that say nothing to count, such as likes and private posts.


class Batch:
    def __init__(self, settings: InputSettings) -> None:
        self.posts: list[Post] = []
        self.rejects: list[tuple[int, str]] = []
        self.skipped = 0
        self._lines: list[int] = []
        self._longest_text = settings.max_text_length
        self._most_topics = settings.max_topics
        self._latest_ms = int((time.time() + 3600 * settings.max_hours_ahead) * 1000)

    def add(self, line: int, post: Post | None) -> None:
        """Takes a post, or counts None as skipped. Raises `BadRecord`."""
        if post is None:
            self.skipped += 1
            return
        if post.time is not None and not _EARLIEST_MS <= post.time <= self._latest_ms:
            raise BadRecord(
                f"dated {'before 1980' if post.time < _EARLIEST_MS else 'in the future'}"
            )
        if not post.kind and not (post.id and post.author):
            raise BadRecord("the account is empty" if post.id else "the id is empty")
        if len(post.id or "") > LONGEST_NAME or len(post.author or "") > LONGEST_NAME:
            raise BadRecord(f"an id is longer than {LONGEST_NAME} characters")
        if post.topics and post.topics.count("\n") >= self._most_topics:
            raise BadRecord(f"more than {self._most_topics} topics (input.max_topics)")
        if text := post.text:
            if len(text) > self._longest_text:
                raise BadRecord(
                    f"text over {self._longest_text} characters (input.max_text_length)"
                )
            if text[0] == "R" and not post.kind and (repeated := repeated_text(text)) is not None:
                post.text, post.repost_of = repeated, post.repost_of or ""
        if post.handle and (post.handle == post.author or len(post.handle) > LONGEST_NAME):
            post.handle = None
        self.posts.append(post)
        self._lines.append(line)

    def parsed(self) -> Parsed:
        if not self.posts:
            return Parsed(_PARSED.to_frame(), self.rejects, self.skipped)
        columns = (*zip(*map(astuple, self.posts), strict=True), self._lines)
        series = [
            _series(*field, values) for field, values in zip(_PARSED.items(), columns, strict=True)
        ]
        return Parsed(pl.DataFrame(series), self.rejects, self.skipped)


def _series(name: str, dtype: pl.DataType, values: Sequence[object]) -> pl.Series:
    """A number that is negative or too large for its column is unknown."""
    series = pl.Series(name, values, dtype, strict=False)
    if dtype == pl.Int32 and (negative := series < 0).any():
        return series.set(negative, None)
    return series
