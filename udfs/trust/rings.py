"""Rings: groups of accounts that keep pushing the same things together. They are found offline.

A push is a tag, a text or a repost, from the first post that has it until it falls silent. Two
pushes are tied when largely the same accounts made both. Fans share many things too, but each time
among a different crowd.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from udfs.arrays import list_column, starts_run
from udfs.intake import keyed
from udfs.posts.record import Kind
from udfs.topics.extract import find_topics, owners_of
from udfs.topics.scanner import TAG
from udfs.trust.settings import TrustSettings

_SILENCE_MS = 15 * 60_000
_APART_MS = 5 * 60_000  # Closer posts are one occasion: five tags in a post are not five pushes.
_NEXT_PUSHES = (
    24  # An account ties each of its pushes to so many more, which keeps the work linear.
)
_TEXT_TOPICS = 6  # Shorter posts are alike by nature.
_SHARED = 0.4  # Of the accounts in either of two pushes.
_BEYOND_CHANCE = 3
_TIME = pl.col("time")


class Ring(NamedTuple):
    accounts: list[str]
    pushes: int
    first_ms: int
    last_ms: int
    examples: list[str]


def find_rings(
    batches: Iterable[pl.DataFrame], fewest_accounts: int, fewest_occasions: int
) -> list[Ring]:
    """Largest first. A member joined in on `fewest_occasions`, with as many different things."""
    said = pl.concat(_things_in(batch.filter(kind=Kind.POST)) for batch in batches)
    parts = _parts_in_pushes(said.drop_nulls("thing"), fewest_accounts)
    ties = _ties(parts, said["author"].n_unique(), fewest_accounts)
    parts = parts.join(_groups(ties), on="push").sort("time", "push")
    is_regular = (_TIME.diff().ge(_APART_MS).sum() + 1 >= fewest_occasions) & (
        pl.col("thing").n_unique() >= fewest_occasions
    )
    rings = (
        parts.filter(is_regular.over("group", "author"))
        .group_by("group")
        .agg(
            accounts=pl.col("author").unique().sort(),
            pushes=pl.col("push").n_unique(),
            first_ms=_TIME.min(),
            last_ms=_TIME.max(),
            examples=pl.col("shown").gather(pl.col("thing").arg_unique()).head(3),
        )
        .filter(pl.col("accounts").list.len() >= fewest_accounts)
    )
    found = [Ring(*row) for row in rings.drop("group").rows()]
    return sorted(found, key=lambda ring: (-len(ring.accounts), ring.first_ms))


def _things_in(posts: pl.DataFrame) -> pl.DataFrame:
    """A row for each tag of each post, and one for the post itself: its original, or its words."""
    records = keyed(posts, TrustSettings()).with_columns(posts["author"])
    found = find_topics(records["text"], records["topics"], records["language"])
    is_tag = found.forms == TAG
    words = list_column(found.offsets, np.where(is_tag, 0, found.keys >> 8))
    wording = pl.when((words.list.len() - words.list.count_matches(0)) >= _TEXT_TOPICS)
    thing = pl.coalesce(pl.col("original").replace(0, None), wording.then(words.list.sum()))
    owners = owners_of(found)[is_tag]
    start, end = pl.Series(found.starts[is_tag]), pl.Series(found.ends[is_tag])
    spelling = pl.concat_str("text", "topics", ignore_nulls=True).str.slice(start, end - start)
    tagged: pl.DataFrame = records[owners]
    tags = tagged.select("author", "time", thing=found.keys[is_tag], shown=spelling)
    # No text is kept for a post itself: a large file's would not fit.
    itself = records.select("author", "time", thing=thing, shown="post " + pl.col("id"))
    return tags.vstack(itself)


def _parts_in_pushes(said: pl.DataFrame, fewest_accounts: int) -> pl.DataFrame:
    """Each account's first post in each push that is large enough."""
    begins = starts_run("thing") | (_TIME.diff() > _SILENCE_MS)
    return (
        said.filter(pl.len().over("thing") >= fewest_accounts)
        .sort("thing", "time", "author")
        .with_columns(push=begins.cum_sum())
        .unique(["push", "author"], keep="first", maintain_order=True)
        .with_columns(size=pl.len().over("push"))
        .filter(pl.col("size") >= fewest_accounts)
    )


def _ties(parts: pl.DataFrame, accounts: int, fewest_accounts: int) -> pl.DataFrame:
    own = parts.sort("author", "time", "push").select("author", "time", "push", "size")
    pairs = pl.concat(
        own.with_columns(pl.all().shift(-ahead).name.prefix("next_"))
        .filter(pl.col("next_author") == pl.col("author"), pl.col("next_time") - _TIME >= _APART_MS)
        .select("push", "next_push", "size", "next_size")
        for ahead in range(1, _NEXT_PUSHES + 1)
    )
    both, size, next_size = (pl.col(name).cast(pl.Int64) for name in ("len", "size", "next_size"))
    return (
        pairs.group_by(pl.all())
        .len()
        .filter(
            both >= fewest_accounts,
            both >= _SHARED * (size + next_size - both),
            both >= _BEYOND_CHANCE * size * next_size / accounts,
        )
        .select("push", "next_push")
    )


def _groups(ties: pl.DataFrame) -> pl.DataFrame:
    """Each tied push, with a number that it shares with all that it is tied to, however far."""
    heads: dict[int, int] = {}

    def head_of(push: int) -> int:
        while (head := heads.setdefault(push, push)) != push:
            heads[push] = push = heads[head]
        return push

    for one, other in ties.rows():
        heads[head_of(one)] = head_of(other)
    rows = [(push, head_of(push)) for push in list(heads)]
    return pl.DataFrame(rows, {"push": pl.UInt32, "group": pl.UInt32}, orient="row")
