"""Answers from history, as a table, as JSON or as CSV."""

import csv
import json
import sys
from collections.abc import Iterable
from typing import Any, NamedTuple

from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from jobs.reading.report import printable
from jobs.terminal import iso
from sinks.history.rows import Episode, Snapshot
from udfs.errors import UserError
from udfs.places.tree import WORLD, Places

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_TOO_WIDE_FOR_A_TABLE = {"woeid", "aliases", "last_seen_at", "suppression_reason", "as_of"}


class Answer(NamedTuple):
    columns: list[str]
    rows: list[dict[str, Any]]


def place_named(name: str, places: Places) -> int:
    if name.isdecimal():
        found = [place for place in places.by_id.values() if place.woeid == int(name)]
    elif name.casefold() == "world":
        return WORLD
    else:
        found = [
            place for place in places.by_id.values() if place.name.casefold() == name.casefold()
        ]
    if not found:
        raise UserError(f"no place is named {name!r}")
    if len(found) > 1:
        options = ", ".join(f"{p.woeid} ({p.kind} in {p.country_code})" for p in found)
        raise UserError(f"{name!r} could be {options}: give the number")
    return found[0].woeid


def board(lines: Iterable[Snapshot], places: Places) -> Answer:
    columns = "as_of rank topic place woeid score volume_1h trend_type category suppressed"
    return _answer(columns.split(), lines, places)


def episodes(found: Iterable[Episode], places: Places) -> Answer:
    columns = """topic place woeid trended_at left_trending_at last_seen_at peak_volume_1h
        trend_type category aliases suppressed suppression_reason"""
    return _answer(columns.split(), found, places)


def print_json(answer: Answer) -> None:
    print(json.dumps(answer.rows, indent=2))


def print_csv(answer: Answer) -> None:
    """A text that a spreadsheet would take for a formula starts with an apostrophe."""
    writer = csv.writer(sys.stdout)
    writer.writerow(answer.columns)
    for row in answer.rows:
        cells = (_plain(value) for value in row.values())
        writer.writerow("'" * cell.startswith(_FORMULA_STARTS) + cell for cell in cells)


def print_table(answer: Answer) -> None:
    if not answer.rows:
        print("Nothing trended.")
        return
    columns = [name for name in answer.columns if name not in _TOO_WIDE_FOR_A_TABLE]
    table = Table(*(Column(name, overflow="fold") for name in columns), box=None, pad_edge=False)
    for row in answer.rows:
        table.add_row(*(Text(_plain(row[name])) for name in columns))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def _answer(columns: list[str], rows: Iterable[Episode | Snapshot], places: Places) -> Answer:
    return Answer(columns, [{name: _cell(row, name, places) for name in columns} for row in rows])


def _cell(row: Episode | Snapshot, column: str, places: Places) -> Any:
    if column == "place":
        return places.by_id[row.woeid].name if row.woeid in places.by_id else str(row.woeid)
    value = getattr(row, column)
    if column == "as_of" or column.endswith("_at"):
        return value and iso(value)
    return bool(value) if column == "suppressed" else value


def _plain(value: object) -> str:
    text = "; ".join(value) if isinstance(value, list) else "" if value is None else str(value)
    return printable(text)
