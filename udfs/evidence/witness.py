"""A witness: one of the posts behind a surge. Its words are an object, and its numbers a row."""

from typing import NamedTuple

import numpy as np
import polars as pl
from msgspec import Struct

from udfs.compiled import Array, Record, compiled
from udfs.instructions import count_ones
from udfs.topics import scanner
from udfs.topics.extract import find_topics
from udfs.topics.scanner import Found
from udfs.trust.conduct import FULL_WEIGHT

_CREDIT = r'(?-u:\b)[RM]T:? ?@\w|["“]@\w+:'
# A removal of any of these removes a post: itself, what it reposts, or its account.
REMOVAL_KEYS = (pl.col("post"), pl.col("original"), -pl.col("account"))
_WORDING_BITS = 512  # Two posts of a dozen words share one by chance about one time in four.

FACTS = np.dtype(
    [
        ("post", np.int64),
        ("original", np.int64),  # Zero unless it is a repost.
        ("account", np.int64),
        ("posted", np.int32),  # The tick that it counted in.
        ("tick", np.int32),  # The tick that it answered a summons in.
        ("witness", np.int32),  # Where its words are.
        ("first_mention", np.int32),
        ("mentions", np.uint8),
        ("words", np.uint8),
        ("tags", np.uint8),
        ("repeats", np.uint8),  # Earlier posts on the topic by its account.
        ("is_gone", np.bool_),
        ("deleted_soon", np.bool_),
        ("is_own", np.bool_),  # It has a text, and is not passed on by a button or by hand.
        ("is_quotable", np.bool_),
        ("is_stranger", np.bool_),
        ("is_deleter", np.bool_),
        ("place", np.uint32),
        ("time", np.float64),
        ("weight", np.float64),
        ("account_hours", np.float64),  # The account's age then. Not a number if it is unknown.
        ("wording", np.uint64, _WORDING_BITS // 64),  # A bit for each of its words.
    ],
    align=True,
)
MENTION = np.dtype(
    [("topic", np.int64), ("start", np.int32), ("length", np.uint16), ("form", np.uint8)],
    align=True,
)


class Witness(Struct, array_like=True, gc=False):
    post: int
    id: str
    handle: str
    text: str  # With its word breaks.
    given: str
    time: int  # Epoch milliseconds.
    weight: int
    language: int
    age_group: str | None
    sensitive: bool


class Testimony(NamedTuple):
    witnesses: list[Witness]
    facts: Array
    mentions: Array  # The topics of each, one witness after another.


def testimony_in(rows: pl.DataFrame) -> Testimony:
    found = find_topics(rows["text"], rows["topics"], rows["language"])
    rows = rows.hstack([rows["topics"].fill_null("").alias("given")])
    witnesses = list(
        map(Witness, *(rows[name].to_list() for name in Witness.__struct_fields__), strict=True)
    )
    facts, mentions = _facts(rows), np.zeros(len(found.keys), MENTION)
    _note_topics(found, facts, mentions)
    return Testimony(witnesses, facts, mentions)


def _facts(rows: pl.DataFrame) -> Array:
    facts, text = np.zeros(len(rows), FACTS), pl.col("text")
    for column in rows.select(
        *("post", "original", "account", "posted", "tick", "time", "place"),
        *("is_stranger", "is_deleter"),
        pl.col("weight") / FULL_WEIGHT,
        is_own=(pl.col("original") == 0) & (text != "") & ~text.str.contains(_CREDIT),
        is_quotable=(text != "") & ~pl.col("sensitive"),
        account_hours=pl.col("time") / 3_600_000 - pl.col("born"),
    ):
        facts[column.name] = column.to_numpy()
    return facts


@compiled
def _note_topics(found: Found, facts: Array, mentions: Array) -> None:
    for n in range(len(facts)):
        own, first, last = facts[n], found.offsets[n], found.offsets[n + 1]
        own["witness"], own["first_mention"], own["mentions"] = n, first, last - first
        for at in range(first, last):
            mention = mentions[at]
            mention["topic"], mention["form"] = found.keys[at], found.forms[at]
            mention["start"] = found.starts[at]
            mention["length"] = found.ends[at] - found.starts[at]
            own["tags"] += found.forms[at] == scanner.TAG
            # Tags and mentions are left out of the wording: copies vary them to look different.
            if found.forms[at] == scanner.WORD:
                part, bit = divmod(found.keys[at] // 2 % _WORDING_BITS, 64)
                own["wording"][part] |= np.uint64(1) << np.uint64(bit)
        for bits in own["wording"]:
            own["words"] += count_ones(bits)


@compiled
def mentions_by(own: Record) -> range:
    return range(own["first_mention"], own["first_mention"] + own["mentions"])


@compiled
def likeness(one: Record, other: Record) -> float:
    """The Jaccard similarity of the words in two posts, given their `FACTS`."""
    shared = 0
    for part in range(_WORDING_BITS // 64):
        shared += count_ones(one["wording"][part] & other["wording"][part])
    either = int(one["words"]) + int(other["words"]) - shared
    return shared / either if either else 1.0
