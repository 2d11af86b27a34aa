"""A witness: one of the posts behind a surge."""

from collections.abc import Sequence
from itertools import chain, pairwise

import numpy as np
import polars as pl
from msgspec import Struct

from udfs.compiled import Array
from udfs.topics import scanner
from udfs.topics.extract import find_topics
from udfs.trust.conduct import FULL_WEIGHT, QUICK_DELETE

_CREDIT = r'\b[RM]T:? ?@\w|["“]@\w+:'


class Witness(Struct, array_like=True, gc=False):
    post: int
    account: int
    original: int  # Zero unless it is a repost.
    id: str
    handle: str
    text: str  # With its word breaks.
    given: str
    time: int  # Epoch milliseconds.
    posted: int  # The tick that it counted in.
    weight: float
    is_stranger: bool
    is_deleter: bool
    born: int | None  # When the account was made, in hours since the epoch.
    place: int
    language: int
    age_group: str | None
    sensitive: bool
    is_own: bool  # It has a text, and is not passed on by the network's button or by hand.
    topics: list[int]  # These four run side by side.
    forms: list[int]
    starts: list[int]
    ends: list[int]
    repeats: int = 0  # Earlier posts on the topic by its account.
    is_gone: bool = False
    deleted_soon: bool = False

    def span_of(self, topic: int) -> tuple[int, int]:
        at = self.topics.index(topic)
        return self.starts[at], self.ends[at]

    def spelling_of(self, topic: int) -> str:
        start, end = self.span_of(topic)
        return (self.text + self.given)[start:end]

    def removal_keys(self) -> tuple[int, int, int]:
        return self.post, self.original, -self.account

    def remove(self, key: int, tick: int) -> None:
        """An account's removal reaches only the posts that it had made by then."""
        self.is_gone |= key > 0 or self.posted <= tick
        self.deleted_soon |= key == self.post and tick - self.posted <= QUICK_DELETE


def witnesses_in(rows: pl.DataFrame) -> list[Witness]:
    found = find_topics(rows["text"], rows["topics"], rows["language"])
    facts = rows.with_columns(
        pl.col("weight") / FULL_WEIGHT,
        given=pl.col("topics").fill_null(""),
        is_own=(pl.col("original") == 0)
        & (pl.col("text") != "")
        & ~pl.col("text").str.contains(_CREDIT),
    ).select(Witness.__struct_fields__[: Witness.__struct_fields__.index("topics")])
    keys, forms, starts, ends = (column.tolist() for column in found[1:5])
    return [
        Witness(*fact, keys[a:b], forms[a:b], starts[a:b], ends[a:b])  # type: ignore[call-arg]
        for fact, (a, b) in zip(facts.rows(), pairwise(found.offsets.tolist()), strict=True)
    ]


def likeness(witnesses: Sequence[Witness]) -> tuple[Array, Array]:
    """The Jaccard similarity of the words in each two posts, and each post's number of words.

    Tags and mentions are left out: copies vary them to look different.
    """
    topics = np.fromiter(chain.from_iterable(w.topics for w in witnesses), np.int64)
    forms = np.fromiter(chain.from_iterable(w.forms for w in witnesses), np.uint8)
    owners = np.repeat(np.arange(len(witnesses)), [len(w.topics) for w in witnesses])
    is_word = forms == scanner.WORD
    words, columns = np.unique(topics[is_word], return_inverse=True)
    has_word = np.zeros((len(witnesses), len(words)), np.float32)
    has_word[owners[is_word], columns] = 1
    sizes, shared = has_word.sum(axis=1), has_word @ has_word.T
    either = sizes[:, None] + sizes - shared
    return np.where(either > 0, shared / np.maximum(either, 1), 1), sizes
