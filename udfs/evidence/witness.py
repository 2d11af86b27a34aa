"""A witness: one of the posts behind a surge."""

import struct
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from msgspec import Struct

from udfs.compiled import Array, compiled
from udfs.instructions import count_ones
from udfs.topics import scanner
from udfs.topics.extract import find_topics, owners_of
from udfs.topics.scanner import Found
from udfs.trust.conduct import FULL_WEIGHT, QUICK_DELETE

_CREDIT = r'\b[RM]T:? ?@\w|["“]@\w+:'
_WORDING_BITS = 512  # Two posts of a dozen words share one by chance about one time in four.
_SPAN = struct.Struct("=ii")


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
    wording: bytes  # A bit for each of its words.
    topics: list[int]  # These three run side by side.
    forms: bytes
    spans: bytes
    repeats: int = 0  # Earlier posts on the topic by its account.
    is_gone: bool = False
    deleted_soon: bool = False

    def span_of(self, topic: int) -> tuple[int, int]:
        return _SPAN.unpack_from(self.spans, _SPAN.size * self.topics.index(topic))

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
    ).select(Witness.__struct_fields__[: Witness.__struct_fields__.index("wording")])
    keys, forms = found.keys.tolist(), found.forms.tobytes()
    spans = np.column_stack([found.starts, found.ends]).tobytes()
    bounds = list(pairwise(found.offsets.tolist()))
    return list(
        map(
            Witness,
            *(column.to_list() for column in facts),
            _wordings(found),
            [keys[a:b] for a, b in bounds],
            [forms[a:b] for a, b in bounds],
            [spans[_SPAN.size * a : _SPAN.size * b] for a, b in bounds],
        )
    )


def _wordings(found: Found) -> list[bytes]:
    """Tags and mentions are left out: copies vary them to look different."""
    posts, is_word = len(found.offsets) - 1, found.forms == scanner.WORD
    has_word = np.zeros((posts, _WORDING_BITS), np.bool_)
    has_word[owners_of(found)[is_word], found.keys[is_word] // 2 % _WORDING_BITS] = True
    return list(np.packbits(has_word).view(f"V{_WORDING_BITS // 8}").tolist())


def likeness(witnesses: Sequence[Witness]) -> tuple[Array, Array]:
    """The Jaccard similarity of the words in each two posts, and each post's number of words."""
    wordings = np.frombuffer(b"".join([w.wording for w in witnesses]), np.uint64)
    wordings = wordings.reshape(len(witnesses), -1)
    alike = np.empty((len(witnesses), len(witnesses)), np.float32)
    sizes = np.bitwise_count(wordings).sum(axis=1)
    _compare(wordings, sizes, alike)
    return alike, sizes


@compiled
def _compare(wordings: Array, sizes: Array, alike: Array) -> None:
    for one in range(len(wordings)):
        for other in range(one + 1):
            shared = 0
            for part in range(wordings.shape[1]):
                shared += count_ones(wordings[one, part] & wordings[other, part])
            either = sizes[one] + sizes[other] - shared
            alike[one, other] = alike[other, one] = shared / either if either else 1
