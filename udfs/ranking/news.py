"""A delivery to a region shard, sorted into what each tick brings."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import polars as pl

from udfs.arrays import flat, starts_run
from udfs.evidence.witness import Witness, witnesses_in
from udfs.parcels import Cargo, Delivery
from udfs.ranking.reading import Reading

_lists = partial(defaultdict[Any, list[Witness]], list)


@dataclass
class News:
    readings: list[Reading] = field(default_factory=list)
    # The same witnesses twice, oldest first: by topic, and by region and topic.
    by_topic: dict[int, list[Witness]] = field(default_factory=_lists)
    by_candidate: dict[tuple[int, int], list[Witness]] = field(default_factory=_lists)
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
        _sort_witnesses(rows, news)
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


def _sort_witnesses(rows: pl.DataFrame, news: dict[int, News]) -> None:
    rows = rows.sort("tick", "time", "account", "text", "post", "region")
    # A post often answers for several regions, and is read once for all of them.
    is_first = rows.select(starts_run("tick", "post", "account")).to_series()
    witnesses = witnesses_in(rows.filter(is_first))
    offsets, answers = (array.tolist() for array in flat(rows["answers"]))
    asked = rows["tick"].to_list(), rows["region"].to_list(), is_first.cum_sum().to_list()
    for tick, region, nth, (start, end) in zip(*asked, pairwise(offsets), strict=True):
        own, witness = news[tick], witnesses[nth - 1]
        for topic in answers[start:end]:
            own.by_topic[topic].append(witness)
            own.by_candidate[region, topic].append(witness)
