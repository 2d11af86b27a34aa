"""A witness: one of the posts behind a surge.

What is read of many witnesses at once is packed in bytes, which join into an array in one call.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl
from msgspec import Struct

from udfs.compiled import Array, Record, compiled
from udfs.instructions import count_ones
from udfs.topics import scanner
from udfs.topics.extract import find_topics, owners_of
from udfs.topics.scanner import Found
from udfs.trust.conduct import FULL_WEIGHT, QUICK_DELETE

_CREDIT = r'(?-u:\b)[RM]T:? ?@\w|["“]@\w+:'
# A removal of any of these removes a post: itself, what it reposts, or its account.
REMOVAL_KEYS = (pl.col("post"), pl.col("original"), -pl.col("account"))
_WORDING_BITS = 512  # Two posts of a dozen words share one by chance about one time in four.

FACTS = np.dtype(
    [
        ("wording", np.uint64, _WORDING_BITS // 64),  # A bit for each of its words.
        ("words", np.uint8),
        ("tags", np.uint8),
        ("is_own", np.bool_),  # It has a text, and is not passed on by a button or by hand.
        ("is_stranger", np.bool_),
        ("is_deleter", np.bool_),
        ("account", np.int64),
        ("removal_keys", np.int64, len(REMOVAL_KEYS)),
        ("time", np.float64),
        ("posted", np.int64),
        ("weight", np.float64),
        ("account_hours", np.float64),  # The account's age then. Not a number if it is unknown.
        ("place", np.uint32),
    ],
    align=True,
)
MENTION = np.dtype(
    [
        ("topic", np.int64),
        ("start", np.int32),
        ("length", np.uint16),
        ("form", np.uint8),
        ("is_first", np.bool_),  # Of its post's.
    ]
)

Use = tuple[str, int, int]  # A post's text and given topics, and the start and end of one topic.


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
    language: int
    age_group: str | None
    sensitive: bool
    facts: bytes  # One of `FACTS`.
    mentions: bytes  # A `MENTION` for each of its topics.
    repeats: int = 0  # Earlier posts on the topic by its account.
    is_gone: bool = False
    deleted_soon: bool = False

    def removal_keys(self) -> tuple[int, int, int]:
        return self.post, self.original, -self.account

    def remove(self, key: int, tick: int) -> None:
        """An account's removal reaches only the posts that it had made by then."""
        self.is_gone |= key > 0 or self.posted <= tick
        self.deleted_soon |= key == self.post and tick - self.posted <= QUICK_DELETE


def facts_of(witnesses: Sequence[Witness]) -> Array:
    return np.frombuffer(b"".join([w.facts for w in witnesses]), FACTS)


def mentions_of(witnesses: Sequence[Witness]) -> Array:
    return np.frombuffer(b"".join([w.mentions for w in witnesses]), MENTION)


def uses_of(topic: int, witnesses: Sequence[Witness]) -> list[Use]:
    """Where each has `topic`, which it does exactly once."""
    mentions = mentions_of(witnesses)
    own = np.flatnonzero(mentions["topic"] == topic)
    starts = mentions["start"][own]
    ends = starts + mentions["length"][own]
    texts = [w.text + w.given for w in witnesses]
    return list(zip(texts, starts.tolist(), ends.tolist(), strict=True))


def witnesses_in(rows: pl.DataFrame) -> list[Witness]:
    found = find_topics(rows["text"], rows["topics"], rows["language"])
    rows = rows.hstack([rows["topics"].fill_null("").alias("given")])
    plain = Witness.__struct_fields__[: Witness.__struct_fields__.index("facts")]
    owners, bounds = owners_of(found), (found.offsets * MENTION.itemsize).tolist()
    mentions = _mentions(found, owners).tobytes()
    return list(
        map(
            Witness,
            *(rows[name].to_list() for name in plain),
            _facts(rows, found, owners).view(f"V{FACTS.itemsize}").tolist(),
            [mentions[start:end] for start, end in pairwise(bounds)],
        )
    )


def _mentions(found: Found, owners: Array) -> Array:
    mentions = np.empty(len(found.keys), MENTION)
    mentions["topic"], mentions["form"] = found.keys, found.forms
    mentions["start"], mentions["length"] = found.starts, found.ends - found.starts
    mentions["is_first"] = np.diff(owners, prepend=-1)
    return mentions


def _facts(rows: pl.DataFrame, found: Found, owners: Array) -> Array:
    facts, text = np.zeros(len(rows), FACTS), pl.col("text")
    for column in rows.select(
        *("is_stranger", "is_deleter", "account", "time", "posted", "place"),
        pl.col("weight") / FULL_WEIGHT,
        is_own=(pl.col("original") == 0) & (text != "") & ~text.str.contains(_CREDIT),
        account_hours=pl.col("time") / 3_600_000 - pl.col("born"),
    ):
        facts[column.name] = column.to_numpy()
    facts["removal_keys"] = rows.select(REMOVAL_KEYS).to_numpy()
    # Tags and mentions are left out of the wording: copies vary them to look different.
    has_word, is_word = np.zeros((len(rows), _WORDING_BITS), np.bool_), found.forms == scanner.WORD
    has_word[owners[is_word], found.keys[is_word] // 2 % _WORDING_BITS] = True
    facts["wording"] = np.packbits(has_word, axis=1).view(np.uint64)
    facts["words"] = np.bitwise_count(facts["wording"]).sum(axis=1)
    facts["tags"] = np.bincount(owners[found.forms == scanner.TAG], minlength=len(rows))
    return facts


@compiled
def likeness(one: Record, other: Record) -> float:
    """The Jaccard similarity of the words in two posts, given their `FACTS`."""
    shared = 0
    for part in range(_WORDING_BITS // 64):
        shared += count_ones(one["wording"][part] & other["wording"][part])
    either = int(one["words"]) + int(other["words"]) - shared
    return shared / either if either else 1.0
