"""The first step: posts are read for topics and weighed by their account's standing."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from udfs.arrays import list_column, restore_array, save_array
from udfs.compiled import Array, for_kernels
from udfs.counting.settings import CountingSettings
from udfs.counting.voices import voice_parcels
from udfs.intake import keyed
from udfs.parcels import Cargo, Delivery, Parcel, to_all
from udfs.posts.record import Kind
from udfs.slots import Slots
from udfs.topics.breaks import break_words
from udfs.topics.extract import find_topics
from udfs.topics.scanner import Found
from udfs.trust import conduct
from udfs.trust.bots import BotList
from udfs.trust.conduct import FULL_WEIGHT, Memory, Records, Sifted, Weighed
from udfs.trust.settings import TrustSettings

_KIND = pl.col("kind")
# Ids come last, as the same post has another id in each format.
_ORDER = ["tick", "kind", "place", "language", "account", "time", "length", "post"]
_KEPT = [
    *("tick", "time", "id", "handle", "text", "topics", "place", "language", "age_group"),
    *("sensitive", "account", "post", "original", "born"),
]


class Accounts:
    """The accounts of one shard. An account lives in only one, so its voices add up across them."""

    def __init__(self, shard: int, trust: TrustSettings, counting: CountingSettings) -> None:
        self._shard, self._shards = shard, counting.shards
        self._settings = for_kernels(trust)
        self._bots = BotList()
        self._posted = Slots.empty(2 * counting.accounts)
        self._memory = Memory(
            account_slots=Slots.empty(counting.accounts),
            accounts=np.zeros(counting.accounts, conduct.ACCOUNT),
            said=Slots.empty(counting.voices),
            newcomers=np.ones(1),
        )

    def advance(self, delivery: Delivery) -> Iterator[Parcel]:
        # In a fixed order, with the posts of one place and language together.
        delivered = delivery[Cargo.RECORDS].with_columns(length=pl.col("text").str.len_bytes())
        delivered = delivered.sort(_ORDER)
        is_repeat, is_slow_delete = self._sift(delivered)
        is_notice = delivered["kind"].to_numpy() != Kind.POST
        yield from self._pass_on(delivered.filter(is_notice & ~is_repeat))
        records = delivered.filter(~(is_repeat | is_slow_delete))
        records = records.with_columns(break_words(records["text"]))
        found, weighed = self.weigh(records)
        if (is_post := records["kind"] == Kind.POST).any():
            yield from voice_parcels(self._shard, self._shards, records, found, weighed)
            posts = records.select(
                *_KEPT,
                weight=pl.Series(weighed.posts),
                is_stranger=pl.Series(weighed.is_stranger),
                is_deleter=pl.Series(weighed.is_deleter),
                keys=list_column(found.offsets, found.keys),
            )
            yield Parcel(Cargo.POSTS, self._shard, posts.filter(is_post))

    def _sift(self, records: pl.DataFrame) -> Sifted:
        sifted = Sifted(*np.zeros((2, len(records)), np.bool_))
        ticks, kinds, accounts, posts = _arrays(records, "tick", "kind", "account", "post")
        conduct.sift(self._posted, ticks, kinds, accounts, posts, sifted)
        return sifted

    def weigh(self, records: pl.DataFrame) -> tuple[Found, Weighed]:
        """`records` come from `intake.keyed`, in the order of their ticks."""
        words = records.select(pl.when(_KIND == Kind.POST).then(pl.col("text", "topics")))
        found = find_topics(words["text"], words["topics"], records["language"])
        ticks, kinds, accounts = _arrays(records, "tick", "kind", "account")
        columns = Records(
            ticks,
            kinds,
            accounts,
            is_repost=records["original"].to_numpy() != 0,
            profile_weights=records["profile_weight"].to_numpy() * ~self._bots.covers(records),
        )
        weighed = Weighed(
            posts=np.zeros(len(records), np.uint8),
            is_stranger=np.zeros(len(records), np.bool_),
            is_deleter=np.zeros(len(records), np.bool_),
            voices=np.zeros(len(found.keys), np.uint8),
        )
        conduct.weigh(columns, found, self._memory, self._settings, weighed)
        return found, weighed

    def _pass_on(self, notices: pl.DataFrame) -> Iterator[Parcel]:
        if notices.is_empty():
            return
        is_account = _KIND.is_in([Kind.TAKEDOWN, Kind.BOT])
        removals = notices.filter(_KIND.is_in([Kind.DELETE, Kind.TAKEDOWN, Kind.BOT])).select(
            "tick", at="tick", key=pl.when(is_account).then(-pl.col("account")).otherwise("post")
        )
        yield from to_all(Cargo.REMOVALS, removals, self._shards)
        clearances = notices.filter(_KIND == Kind.CLEAR).select("tick", name="text")
        yield from to_all(Cargo.CLEARANCES, clearances, self._shards)
        heartbeats = notices.filter(_KIND == Kind.HEARTBEAT).select(
            pl.col("tick").unique(), region=pl.lit(0, pl.UInt32), is_warm=False
        )
        if (notices["kind"] == Kind.HEARTBEAT).any():
            yield from to_all(Cargo.PULSES, heartbeats, self._shards)

    def save(self) -> Any:
        return [self._bots.save(), *map(save_array, self._state())]

    def restore(self, saved: Any) -> None:
        self._bots.restore(saved[0])
        for array, data in zip(self._state(), saved[1:], strict=True):
            array[:] = restore_array(data, array)

    def _state(self) -> list[Array]:
        memory = self._memory
        return [
            *self._posted,
            *memory.account_slots,
            memory.accounts,
            *memory.said,
            memory.newcomers,
        ]


def weights_of(posts: pl.DataFrame, settings: TrustSettings) -> Array:
    """Each post's weight from 0 to 1, as far as the posts in hand tell."""
    records = keyed(posts, settings).with_row_index().sort("time", maintain_order=True)
    records = records.with_columns(pl.col("tick").fill_null(0))
    _, weighed = Accounts(0, settings, CountingSettings()).weigh(records)
    weights = np.empty(len(records))
    weights[records["index"].to_numpy()] = weighed.posts / FULL_WEIGHT
    return weights


def _arrays(records: pl.DataFrame, *names: str) -> list[Array]:
    # Always writable, or numba would compile once for each mix of kinds.
    return [records[name].to_numpy(writable=True) for name in names]
