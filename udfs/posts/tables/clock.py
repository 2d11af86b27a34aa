"""Where a row's time stands, when a table offers several."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

from udfs.posts.post import BadRecord, shown
from udfs.posts.settings import InputSettings
from udfs.posts.tables.columns import Columns
from udfs.posts.times import (
    AmbiguousDate,
    day_order_shown,
    epoch_ms,
    has_day_order,
    moment_of,
    spreadsheet_day,
    zone_named,
)

Row = Sequence[str]


class Clock:
    """Reads times from the columns that a sample of rows shows to be the surest and finest."""

    def __init__(self, columns: Columns, sample: Sequence[Row], settings: InputSettings) -> None:
        self._zone = zone_named(settings.timezone) if settings.timezone else None
        self._day_order: str | None = settings.day_order
        merits = {way: self._merit(way, sample) for way in columns.times}
        self._way = max(merits, key=merits.__getitem__)
        self.has_time_of_day = merits[self._way][1] or not merits[self._way][0]
        self.needs_day_order = self._day_order is None and any(
            has_day_order(_written(self._way, row)) for row in sample
        )

    def time_of(self, row: Row) -> int:
        if not (written := _written(self._way, row)):
            raise BadRecord("the time is empty")
        return epoch_ms(written, self._zone, self._day_order)

    def learn_day_order(self, rows: Iterable[tuple[int, Row]]) -> None:
        """Settles on the order that the numbered rows show. Raises if they show both or neither."""
        shown_by: dict[str | None, str] = {}
        for line, row in rows:
            written = _written(self._way, row)
            order = day_order_shown(written)
            if order not in shown_by and (order or self._is_ambiguous(written)):
                shown_by[order] = f"line {line}: {shown(written)}"
        fix = "give --day-order dmy or --day-order mdy"
        if "dmy" in shown_by and "mdy" in shown_by:
            day_first, month_first = shown_by["dmy"], shown_by["mdy"]
            raise AmbiguousDate(f"{day_first} has the day first, {month_first} the month; {fix}")
        self._day_order = next(filter(None, shown_by), None)
        if shown_by and not self._day_order:
            raise AmbiguousDate(f"{shown_by[None]} is ambiguous, day or month first; {fix}")

    def _is_ambiguous(self, written: str) -> bool:
        try:
            epoch_ms(written, self._zone)
        except BadRecord as error:
            return isinstance(error, AmbiguousDate)
        return False

    def _merit(self, way: tuple[int, ...], sample: Sequence[Row]) -> tuple[int, ...]:
        """Compared in order: readable, has a time of day, names its zone, one day order, fine."""
        written = [_written(way, row) for row in sample]
        moments = []
        for text in written:
            with suppress(BadRecord, ValueError, ArithmeticError):
                order = self._day_order or day_order_shown(text) or "dmy"
                moments.append(moment_of(text, self._zone, order))
        return (
            round(len(moments) / max(len(written), 1) * 4),
            any(moment.hour or moment.minute or moment.second for moment in moments),
            # A column of zones with gaps in it is the accounts' own, and says nothing of the times.
            sum(moment.tzinfo is not None for moment in moments) > 0.9 * len(written),
            not any(map(has_day_order, written)),
            any(moment.second for moment in moments),
            any(moment.microsecond for moment in moments),
        )


def _written(way: tuple[int, ...], row: Row) -> str:
    if len(way) == 1:
        return row[way[0]].strip()
    # A spreadsheet makes a date a number or gives it a midnight, and makes +0700 into 700.
    cells = [row[way[0]].strip().removesuffix(" 00:00:00"), *(row[at].strip() for at in way[1:])]
    if len(cells[0]) == 5 and cells[0].isdecimal():
        cells[0] = f"{spreadsheet_day(int(cells[0])):%Y-%m-%d}"
    if cells[-1].lstrip("-").isdecimal():
        cells[-1] = _as_offset(cells[-1])
    return " ".join(cells).strip()


def _as_offset(number: str) -> str:
    digits = number.lstrip("-")
    return f"{'-' if number[0] == '-' else '+'}{digits.zfill(4 if len(digits) > 2 else 2)}"
