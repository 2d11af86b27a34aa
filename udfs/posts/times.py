"""Times as files write them, read as epoch milliseconds. Nothing ambiguous is guessed."""

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo

from dateutil import parser as dateutil

from udfs.posts.post import BadRecord, Stamp, shown

LEAST_MS, MOST_MS = 10**11, 10**14  # From 1973 to 5138. Other numbers are in other units.

_ISO_MONTHS = {
    name: f"-{n:02}-" for n, names in enumerate(dateutil.parserinfo.MONTHS, 1) for name in names
}
TWITTER_TIME = re.compile(r"\w{3} (\w{3}) (\d\d \d\d:\d\d:\d\d) ([+-]\d{4}) (\d{4})", re.ASCII)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+?\d\d?)?")
_NUMERIC_DATE = re.compile(
    r"(\d{4}|\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d?)\b\.?"
    r"(?:[ ,T]+(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,](\d+))?)? ?(?:([AaPp])\.? ?[Mm]\.?)?)? *(.*)"
)
_OFFSET = re.compile(r"(?:UTC|GMT)? ?([+-])([01]?\d)(?::?([0-5]\d))?(?: \w+| \(.*\))?")
# Only abbreviations with one meaning: CST, IST and BST each have several.
_HOURS_OF_ZONE = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "MSK": 3},
    **{"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "BRT": -3},
    **{"WIB": 7, "HKT": 8, "SGT": 8, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11},
}
_SPREADSHEET_DAYS = (29_000, 80_000)  # Day numbers from 1979 to 2119.
_SPREADSHEET_EPOCH = datetime.fromisoformat("1899-12-30")
_FEWEST_DIGITS = 10  # A time in scientific notation with fewer has lost its seconds.
_LONGEST_TIME = 80


class AmbiguousDate(BadRecord):
    """Day and month could be either way round."""


def epoch_ms(stamp: Stamp, zone: tzinfo | None = None, day_order: str | None = None) -> int:
    """`zone` is for a time that names none. With neither, it is UTC."""
    if type(stamp) is int and LEAST_MS <= stamp < MOST_MS:
        return stamp
    try:
        if not isinstance(stamp, str):
            return _from_epoch(stamp)
        moment = moment_of(stamp, zone, day_order)
        if moment.tzinfo is None:
            moment = moment.replace(tzinfo=zone or UTC)
        return int(moment.timestamp() * 1000 + 0.001)  # A float may fall just short.
    except ValueError, ArithmeticError:
        raise BadRecord(f"{shown(stamp)} is not a time") from None


def moment_of(written: str, zone: tzinfo | None, day_order: str | None) -> datetime:
    """The time that a text spells, naive if it names no zone."""
    if written[4:5] == "-":
        try:
            return datetime.fromisoformat(written)
        except ValueError:
            pass
    if len(written) > _LONGEST_TIME:
        raise ValueError(written)
    if (match := TWITTER_TIME.fullmatch(written)) and (month := _ISO_MONTHS.get(match[1])):
        return datetime.fromisoformat(f"{match[4]}{month}{match[2]}{match[3]}")
    written = " ".join(written.split())
    if _NUMBER.fullmatch(written):
        return _from_number(written)
    if match := _NUMERIC_DATE.fullmatch(written):
        return _from_numeric_date(match, zone, day_order)
    return _from_words(written, zone)


def day_order_shown(written: str) -> str | None:
    """The only order in which a date can be read, if it starts with its day or its month."""
    match = _NUMERIC_DATE.match(written.strip())
    if not match or len(match[1]) == 4:
        return None
    first, second = int(match[1]), int(match[2])
    return "dmy" if second <= 12 < first <= 31 else "mdy" if first <= 12 < second <= 31 else None


def has_day_order(written: str) -> bool:
    match = _NUMERIC_DATE.match(written.strip())
    return match is not None and len(match[1]) < 4


@lru_cache(256)
def zone_named(name: str) -> tzinfo | None:
    if (hours := _HOURS_OF_ZONE.get(name.upper())) is not None:
        return timezone(timedelta(hours=hours))
    if match := _OFFSET.fullmatch(name):
        offset = timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
        return timezone(-offset if match[1] == "-" else offset)
    with suppress(ValueError, KeyError, OSError):
        return ZoneInfo(name)
    return None


def spreadsheet_day(number: float) -> datetime:
    return _SPREADSHEET_EPOCH + timedelta(seconds=round(number * 86_400))


def _from_epoch(number: float) -> int:
    """Seconds, milliseconds, microseconds or nanoseconds: only one gives a date of our era."""
    if not 0 <= number < MOST_MS * 1_000_000:
        raise ValueError(number)
    if number < LEAST_MS:
        return round(number * 1000)
    if number < MOST_MS:
        return int(number)
    return int(number // (1000 if number < MOST_MS * 1000 else 1_000_000))


def _from_number(written: str) -> datetime:
    digits, exponent, _ = written.lower().partition("e")
    if exponent and len(digits) <= _FEWEST_DIGITS:
        raise BadRecord(f"the time {shown(written)} has been rounded by a spreadsheet")
    if len(written) == 14 and written.isdigit() and written.startswith("20"):
        return datetime.fromisoformat(f"{written[:8]}T{written[8:]}")
    number = int(written) if written.isdigit() else float(written.replace(",", "."))
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return spreadsheet_day(number)
    if number < 10**8:
        raise ValueError(written)
    return datetime.fromtimestamp(_from_epoch(number) / 1000, UTC)


def _from_numeric_date(match: re.Match[str], zone: tzinfo | None, order: str | None) -> datetime:
    first, second, third, hour, minute, seconds, fraction, half, named = match.groups("")
    if len(first) == 4:
        year, month, day = int(first), int(second), int(third)
    else:
        year, month, day = int(third) + 2000 * (len(third) < 4), int(first), int(second)
        order = order or day_order_shown(match[0])
        if order is None and month != day and max(month, day) <= 12:
            raise AmbiguousDate(
                f"{shown(match[0])} could be day or month first: give --day-order dmy or mdy"
            )
        if order == "dmy":
            month, day = day, month
    hours = int(hour or 0) % 12 + 12 * (half in "Pp") if half else int(hour or 0)
    clock = hours, int(minute or 0), int(seconds or 0), int(fraction[:6].ljust(6, "0"))
    return datetime(year, month, day, *clock, tzinfo=_zone_or(named, zone) if named else None)


@lru_cache(1 << 14)  # It is slow, and an account's date comes with each of its posts.
def _from_words(written: str, zone: tzinfo | None) -> datetime:
    """Such as "Oct 3, 2015 1:53 PM". dateutil would fill in a missing year or day from today."""
    if not re.search(r"\b\d{4}\b|\d-[A-Za-z]{3}-\d", written):
        raise ValueError(written)
    # dateutil reads GMT+2 the POSIX way, as two hours behind.
    plain = re.sub(r"(?:GMT|UTC)(?=[+-])|\(.*\)|·", " ", written)

    def zone_of(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        return _zone_or(name, zone) if name else None

    one, other = (
        dateutil.parse(plain, default=datetime.fromisoformat(default), tzinfos=zone_of)
        for default in ("2000-01-01", "2004-03-03")
    )
    if one != other or not re.search("[A-Za-z]{3}", written):
        raise ValueError(written)
    return one


def _zone_or(name: str, given: tzinfo | None) -> tzinfo:
    if not name[0].isalpha() and zone_named(name) is None:
        raise ValueError(name)
    if zone := zone_named(name) or given:
        return zone
    raise BadRecord(f"the time zone {shown(name)} is unknown or ambiguous: give --timezone")
