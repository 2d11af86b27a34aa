"""Likely spam, a real quiz and a known hoax, all in real posts."""

from collections.abc import Iterable

import polars as pl

from benchmarks.printing import table, target
from benchmarks.quality import known
from benchmarks.quality.listing import Row, Target
from benchmarks.quality.output import Options
from benchmarks.quality.product import Showing
from jobs.reading.order import in_time_order
from udfs.places.tree import WORLD

_DAYS_BEFORE_THE_HOAX = 2


def spam(options: Options) -> None:
    """The likely spam stays off, the real events stay on, and what becomes of #KochFarms."""
    files = known.FOOTBALL if options.quick else known.FOOTBALL | known.QUIZ | known.SLOW
    real = {
        event.terms[0]: _fate(known.showing(options.data / name), event)
        for name, events in files.items()
        for event in events
    }
    match = known.showing(options.data / known.CITY)
    junk = {event.terms[0]: _fate(match, event) for event in known.SPAM}
    hoax = {} if options.quick else {known.HOAX.terms[0]: _fate(_trolls(options), known.HOAX)}
    groups = {"real": real, "likely spam": junk, "hoax, among trolls alone": hoax}
    header = ["topic", "truth", "world: listed", "held instead", "anywhere: listed", "held"]
    rows = ([topic, truth, *fate] for truth, it in groups.items() for topic, fate in it.items())
    table("Spam and real events in real posts, in seconds", header, rows)
    target("the likely spam is on no board", not any(fate[2] for fate in junk.values()))
    stay_on = all(listed and not held for listed, held, _, _ in real.values())
    target("the real events are on the world's board, and never held there", stay_on)


def _trolls(options: Options) -> Showing:
    first = known.HOAX.onset - _DAYS_BEFORE_THE_HOAX * 86400
    around = pl.col("time").is_between(first * 1000, known.HOAX.end * 1000)
    return Showing(in_time_order([known.records(options.data / known.TROLLS).filter(around)]))


def _fate(showing: Showing, event: Target) -> list[int]:
    """Seconds listed, and held instead, on the world's board; then on any board."""
    lists = (showing.listed, showing.held)
    listed, held = (_seconds(each[WORLD, None].stays(showing.end), event) for each in lists)
    anywhere = (_seconds(showing.anywhere(each), event) for each in lists)
    return [len(listed), len(held - listed), *map(len, anywhere)]


def _seconds(stays: Iterable[tuple[Row, int, int]], event: Target) -> set[int]:
    """The seconds of the event's span in which some row names it."""
    spans = {(start, end) for row, start, end in stays if row.mentions(event.terms)}
    return {s for a, b in spans for s in range(max(a, event.onset), min(b, event.end))}
