"""When accounts were made. A date that cannot be read is unknown, and costs the post nothing."""

from collections.abc import Sequence

import polars as pl

from udfs.posts.post import BadRecord, Stamp
from udfs.posts.times import LEAST_MS, MOST_MS, TWITTER_TIME, epoch_ms

_TWITTER_IN_UTC = "%b %d %H:%M:%S +0000 %Y"  # With the weekday, Polars takes a slower way.
# Polars would read more than `epoch_ms` does, and a date must not depend on the size of its batch.
_WELL_FORMED = r"(?-u)^\w{3} [A-Z][a-z]{2} \d\d \d\d:\d\d:[0-5]\d \+0000 \d{4}$"
_WORTH_A_COLUMN = 100


def account_dates(stamps: Sequence[Stamp | None]) -> list[int | None]:
    """In epoch milliseconds."""
    first = next(filter(None, stamps), None)
    if len(stamps) >= _WORTH_A_COLUMN and isinstance(first, str) and TWITTER_TIME.fullmatch(first):
        stamps = _with_twitters_read(stamps)
    return [
        stamp if type(stamp) is int and LEAST_MS <= stamp < MOST_MS else _date(stamp)
        for stamp in stamps
    ]


def _with_twitters_read(stamps: Sequence[Stamp | None]) -> list[Stamp | None]:
    """One by one, they would take a quarter of the time that a tweet takes to read."""
    texts = pl.Series([stamp if type(stamp) is str else None for stamp in stamps])
    dates = texts.set(~texts.str.contains(_WELL_FORMED), None).str.slice(len("Mon ")).str
    times = dates.to_datetime(_TWITTER_IN_UTC, time_unit="ms", strict=False, cache=False)
    pairs = zip(times.to_physical().to_list(), stamps, strict=True)
    return [time if time and LEAST_MS <= time < MOST_MS else stamp for time, stamp in pairs]


def _date(stamp: Stamp | None) -> int | None:
    try:
        return time if stamp and (time := epoch_ms(stamp)) >= LEAST_MS else None
    except BadRecord:
        return None
