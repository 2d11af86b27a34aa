"""A delivery to a region shard, sorted into what each tick brings."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import polars as pl

from udfs.arrays import flat, starts_run
from udfs.compiled import Array
from udfs.evidence.gallery import Gallery, Removals
from udfs.evidence.witness import testimony_in
from udfs.parcels import Cargo, Delivery
from udfs.ranking.reading import Reading


@dataclass
class News:
    readings: list[Reading] = field(default_factory=list)
    # The seats of the same witnesses twice, oldest first: by topic, and by region and topic.
    by_topic: dict[int, Array] = field(default_factory=dict)
    by_candidate: dict[tuple[int, int], Array] = field(default_factory=dict)
    removals: Removals | None = None
    warmth: dict[int, bool] = field(default_factory=dict)
    clearances: list[str] = field(default_factory=list)


def by_tick(delivery: Delivery, gallery: Gallery) -> dict[int, News]:
    """Each list comes out in a fixed order, whatever order its parcels came in."""
    news: dict[int, News] = defaultdict(News)
    if (rows := delivery.get(Cargo.READINGS)) is not None:
        for reading in Reading.all_in(rows.sort("tick", "region", "topic")):
            news[reading.tick].readings.append(reading)
    if (rows := delivery.get(Cargo.WITNESSES)) is not None:
        _seat_witnesses(rows, gallery, news)
    if (rows := delivery.get(Cargo.REMOVALS)) is not None:
        for (tick,), own in rows.sort("key", "at").partition_by("tick", as_dict=True).items():
            news[tick].removals = Removals(*(own[c].to_numpy(writable=True) for c in ("key", "at")))
    if (rows := delivery.get(Cargo.PULSES)) is not None:
        changes = rows.filter(pl.col("region") != 0).sort("tick", "region", "is_warm")
        for tick, region, is_warm in changes.rows():
            news[tick].warmth[region] = is_warm
    if (rows := delivery.get(Cargo.CLEARANCES)) is not None:
        for tick, name in rows.sort("tick", "name").rows():
            news[tick].clearances.append(name)
    return news


def _seat_witnesses(rows: pl.DataFrame, gallery: Gallery, news: dict[int, News]) -> None:
    rows = rows.sort("tick", "time", "account", "text", "post", "region")
    # A post often answers for several regions, and is read once for all of them.
    is_first = rows.select(starts_run("tick", "post", "account")).to_series()
    first_seat = gallery.seat(testimony_in(rows.filter(is_first)))
    seat = is_first.cum_sum().cast(pl.Int64) + (first_seat - 1)
    answers = rows.select("tick", "region", "answers", seat=seat).explode("answers")
    for (tick, topic), seats in _seats_by(answers, "tick", "answers"):
        news[tick].by_topic[topic] = seats
    for (tick, region, topic), seats in _seats_by(answers, "tick", "region", "answers"):
        news[tick].by_candidate[region, topic] = seats


def _seats_by(answers: pl.DataFrame, *keys: str) -> Iterator[tuple[tuple[int, ...], Array]]:
    groups = answers.group_by(keys, maintain_order=True).agg("seat")
    offsets, seats = flat(groups.drop_in_place("seat"))
    return zip(groups.rows(), (seats[a:b] for a, b in pairwise(offsets.tolist())), strict=True)
