"""The way into the job: records get their keys, and go to their account's shard."""

from collections.abc import Iterator

import polars as pl

from udfs.clock import MS_PER_TICK
from udfs.parcels import Cargo, Parcel, by_shard
from udfs.slots import keys_of
from udfs.topics.extract import language_numbers
from udfs.trust.facts import profile_weight
from udfs.trust.settings import TrustSettings

OWN_TICK = (pl.col("time") // MS_PER_TICK).cast(pl.Int32).alias("tick")


def intake(records: pl.DataFrame, trust: TrustSettings, shards: int) -> Iterator[Parcel]:
    """`records` has the schema `POSTS`. Each counts in its own tick, or in its column `tick`."""
    return to_accounts(keyed(records, trust), shards)


def to_accounts(rows: pl.DataFrame, shards: int) -> Iterator[Parcel]:
    """`rows` come from `keyed`."""
    return by_shard(Cargo.RECORDS, rows.with_columns(shard=pl.col("account") // 2**40 % shards))


def keyed(records: pl.DataFrame, trust: TrustSettings) -> pl.DataFrame:
    reposts = records["repost_of"].is_not_null().arg_true()
    originals = pl.zeros(len(records), pl.Int64, eager=True)
    return records.select(
        pl.col("tick").cast(pl.Int32) if "tick" in records else OWN_TICK,
        "kind",
        "time",
        "id",
        "topics",
        "place",
        "sensitive",
        "age_group",
        text=pl.col("text").fill_null(""),
        handle=pl.coalesce("handle", "author"),
        account=_keys(records["author"]),
        post=_keys(records["id"]),
        original=originals.scatter(reposts, _keys(records["repost_of"].gather(reposts))),
        language=language_numbers(records["lang"]),
        born=(pl.col("account_created") // 3_600_000).cast(pl.Int32),
        profile_weight=profile_weight(trust),
    )


def _keys(names: pl.Series) -> pl.Series:
    return pl.Series(keys_of(names.fill_null("").cast(pl.Binary).to_list()))
