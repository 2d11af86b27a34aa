"""The report's HTML. It has no script, and loads nothing."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from jobs.report.timeline import HELD, Episode, Region, Timeline, timeline_of
from serving.shapes import moment
from udfs.errors import UserError
from udfs.places.tree import Places
from udfs.ranking.board import Board

MOST_ROWS = 200  # For one region.


class Section(NamedTuple):
    name: str
    episodes: list[Episode]
    left_out: int


def write_report(boards: Iterable[Board], places: Places, path: Path) -> None:
    """Each region's boards must come oldest first. They are read once, and not kept."""
    timeline = timeline_of(boards)
    templates = Environment(
        loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
    )
    span = max(timeline.end - timeline.start, 1)
    templates.filters["utc"] = lambda time, layout: moment(time).strftime(layout)
    templates.filters["along"] = lambda time: round(100 * (time - timeline.start) / span, 3)
    page = templates.get_template("report.html").render(
        theme=files("serving").joinpath("page/theme.css").read_text(),
        timeline=timeline,
        sections=_sections(timeline, places),
        ticks=[timeline.start + span * quarter // 4 for quarter in range(5)],
        clock="%H:%M" if span < 24 * 3600 else "%Y-%m-%d %H:%M",
        HELD=HELD,
    )
    try:
        path.write_text(page, encoding="utf-8")
    except OSError as error:
        raise UserError(f"cannot write the report: {error}") from None


def _sections(timeline: Timeline, places: Places) -> list[Section]:
    def widest_and_busiest(region: Region) -> tuple[int, bool, int]:
        woeid, lang = region
        return len(places.lineage(woeid)), lang is not None, -len(timeline.regions[region])

    sections = []
    for woeid, lang in sorted(timeline.regions, key=widest_and_busiest):
        episodes = timeline.regions[woeid, lang]
        strongest = sorted(episodes, key=lambda episode: -episode.trend.score)[:MOST_ROWS]
        strongest.sort(key=lambda episode: episode.stretches[0].start)
        name = places.by_id[woeid].name + (f" ({lang})" if lang else "")
        sections.append(Section(name, strongest, len(episodes) - len(strongest)))
    return sections
