"""Values as spreadsheets, pandas and R leave them in a cell."""

import re
from functools import lru_cache

from udfs.places.locator import Geo
from udfs.posts.text import unescaped

EMPTY = frozenset(("", "NA", "N/A", "#N/A", "NaN", "nan", "None", "null", "NULL", "<NA>", "\\N"))

_SPREADSHEET_DIGITS = 15
_LONGEST_OBJECT = 50_000
_TRUE = frozenset(("true", "1", "1.0", "yes", "t", "y", "wahr", "vrai", "verdadero"))
_ROUNDED = re.compile(r"\d(?:[.,]\d+)?[eE]\+?\d+|\d{6,12}0{10,}")
_WRAPPED_NUMBER = re.compile(r"""(?:'|="|x)?(\d{1,30})(?:\.0|")?""")
_COUNT = re.compile(r"(\d{1,3}(?:[,.' \u00a0\u202f]\d{3}){1,3}|\d{1,12})(?:[.,]0{1,2})?")
_PAIR = re.compile(r"(-?\d+\.\d+)\s*[, ]\s*(-?\d+\.\d+)")
_NAMED_DEGREES = re.compile(r"(lat|lon)\w*\W+?(-?\d+\.\d+)")
_R_ESCAPE = re.compile(r"<U\+(00(?:0[0-9A-F]|10)[0-9A-F]{4}|[0-9A-F]{4})>")
_R_SURROGATE = re.compile(r"<ed><(?:U\+00)?([0-9A-Fa-f]{2})><(?:U\+00)?([0-9A-Fa-f]{2})>")
_STRING = r"""'[^'\\]*(?:\\.[^'\\]*)*'?|"[^"\\]*(?:\\.[^"\\]*)*"?"""
_OBJECT_TOKEN = re.compile(
    rf"""(?:['"](\w+)['"]: ?|\b(\w+)=)(?:u?({_STRING})|([\w.-]+))?|{_STRING}|([{{(\[])|([}})\]])"""
)
_OBJECT_START = re.compile(r"\{|\w*User\(")


def is_true(cell: str) -> bool:
    return cell.strip().lower() in _TRUE


def id_in(cell: str) -> str:
    """An id without the guards that keep it from being rounded; "" if it is missing or rounded."""
    cell = cell.strip()
    if cell.isdecimal() and cell[-1] != "0":
        return cell
    if cell in EMPTY or _ROUNDED.fullmatch(cell):
        return ""
    return number[1] if (number := _WRAPPED_NUMBER.fullmatch(cell)) else cell


def looks_cut(cell: str) -> bool:
    """Whether a long id ends as one rounded by a spreadsheet or a float does. A true one may."""
    digits = id_in(cell)
    if not (digits.isdecimal() and _SPREADSHEET_DIGITS + 2 < len(digits) < 30):
        return False
    was_a_float = cell.endswith(".0") and int(digits) == float(digits)
    return was_a_float or not digits[_SPREADSHEET_DIGITS:].strip("0")


def count_in(cell: str) -> int | None:
    if cell.isdecimal() and len(cell) < 12:
        return int(cell)
    count = _COUNT.fullmatch(cell.strip())
    return int(re.sub(r"\D", "", count[1])) if count else None


def degrees_in(cell: str) -> float | None:
    try:
        return None if cell in EMPTY else float(cell.replace(",", "."))
    except ValueError:
        return None


def point_in(cell: str, column: str) -> Geo | None:
    """Latitude comes first, but for GeoJSON under the name that Twitter gives it."""
    if len(cell) > 200:
        return None
    if len(named := dict(_NAMED_DEGREES.findall(cell))) == 2:
        return Geo(lat=float(named["lat"]), lon=float(named["lon"]))
    if not (pair := _PAIR.search(cell)):
        return None
    lat, lon = float(pair[1]), float(pair[2])
    is_geojson = column.count("coordinates") + ("Point" in cell) > 1
    return Geo(lat=lon, lon=lat) if is_geojson else Geo(lat=lat, lon=lon)


def text_in(cell: str) -> str:
    if "<" in cell:
        cell = _without_r_escapes(cell)
    return unescaped(cell.replace("\r\n", "\n"))


def is_object(cell: str) -> bool:
    return len(cell) < _LONGEST_OBJECT and _OBJECT_START.match(cell) is not None


@lru_cache(1024)
def fields_in(cell: str) -> dict[str, str]:
    """The plain top-level fields of an object that was written as JSON or as Python's `repr`.

    A `repr` holds calls such as `datetime(...)`, so no parser of literals can read it.
    """
    fields: dict[str, str] = {}
    depth = 0
    for quoted_key, bare_key, string, word, opening, closing in _OBJECT_TOKEN.findall(cell):
        depth += bool(opening) - bool(closing)
        if depth == 1 and (string or word not in EMPTY):
            fields[(quoted_key or bare_key).lower().replace("_", "")] = word or string[1:-1]
    return fields


def _without_r_escapes(text: str) -> str:
    """R on Windows writes `<U+0915>` for a letter outside its code page, and emoji in halves."""

    def half(match: re.Match[str]) -> str:
        return chr(0xD000 | (int(match[1], 16) & 0x3F) << 6 | int(match[2], 16) & 0x3F)

    text = _R_ESCAPE.sub(lambda match: chr(int(match[1], 16)), _R_SURROGATE.sub(half, text))
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
