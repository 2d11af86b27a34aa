"""A delivery to a region shard, sorted into what each tick brings."""

from collections import defaultdict
from dataclasses import dataclass, field

import polars as pl

from udfs.evidence.witness import Witness, witnesses_in
from udfs.parcels import Cargo, Delivery
from udfs.ranking.reading import Reading


@dataclass
class News:
    readings: list[Reading] = field(default_factory=list)
    # With each, the region and the topics that asked for it.
    witnesses: list[tuple[int, Witness, list[int]]] = field(default_factory=list)
    removals: dict[int, int] = field(default_factory=dict)  # The tick of each key's.
    warmth: dict[int, bool] = field(default_factory=dict)
    clearances: list[str] = field(default_factory=list)


def by_tick(delivery: Delivery) -> dict[int, News]:
    """Each list comes out in a fixed order, whatever order its parcels came in."""
    news: dict[int, News] = defaultdict(News)
    if (rows := delivery.get(Cargo.READINGS)) is not None:
        for reading in Reading.all_in(rows.sort("tick", "region", "topic")):
            news[reading.tick].readings.append(reading)
    if (rows := delivery.get(Cargo.WITNESSES)) is not None:
        rows = rows.sort("tick", "time", "account", "text", "post", "region")
        # A post often answers for several regions, and is read once for all of them.
        is_first = rows.select(pl.struct("tick", "post", "account").is_first_distinct()).to_series()
        witnesses = witnesses_in(rows.filter(is_first))
        asked = rows.select("tick", "region", "answers", is_first.cum_sum().alias("nth"))
        for tick, region, topics, nth in asked.rows():
            news[tick].witnesses.append((region, witnesses[nth - 1], topics))
    if (rows := delivery.get(Cargo.REMOVALS)) is not None:
        for tick, keys, ats in rows.sort("at").group_by("tick").agg("key", "at").rows():
            news[tick].removals = dict(zip(keys, ats, strict=True))
    if (rows := delivery.get(Cargo.PULSES)) is not None:
        changes = rows.filter(pl.col("region") != 0).sort("tick", "region", "is_warm")
        for tick, region, is_warm in changes.rows():
            news[tick].warmth[region] = is_warm
    if (rows := delivery.get(Cargo.CLEARANCES)) is not None:
        for tick, name in rows.sort("tick", "name").rows():
            news[tick].clearances.append(name)
    return news
