"""Replayed boards as text: JSON lines for programs, or an account for people."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

import msgspec
from rich.console import Console
from rich.table import Table
from rich.text import Text

from jobs.reading.report import printable
from serving.render import DEFAULT_COUNT, render_board
from serving.settings import ApiSettings
from udfs.places.tree import Places
from udfs.ranking.board import Board, Trend

_MOST_HELD = 20


def print_changes(boards: Iterable[Board], places: Places, api: ApiSettings) -> None:
    """A line for each change in a board's members, order, names, aliases or types."""
    last: dict[int, list[object]] = {}
    for board in boards:
        shown: list[object] = [(t.name, t.aliases, t.type) for t in board.trends[:DEFAULT_COUNT]]
        if shown != last.get(board.woeid, []):
            last[board.woeid] = shown
            sys.stdout.buffer.write(msgspec.json.encode(render_board(board, places, api)) + b"\n")


@dataclass
class _Episode:
    trend: Trend  # As it stood at its highest score.
    until: int
    best_rank: int


def print_episodes(boards: Iterable[Board], places: Places) -> None:
    """A table for each region in which anything trended."""
    episodes: dict[int, dict[str, _Episode]] = {}
    held: dict[str, None] = {}
    has_warmed_up = False
    for board in boards:
        has_warmed_up |= board.status != "warming_up"
        held |= dict.fromkeys(trend.name for trend in board.held)
        for rank, trend in enumerate(board.trends[:DEFAULT_COUNT], start=1):
            _follow(episodes.setdefault(board.woeid, {}), trend, rank, board.as_of)
    console = Console(width=None if sys.stdout.isatty() else 160)
    for woeid in sorted(episodes, key=lambda woeid: places.lineage(woeid)[::-1]):
        console.print(_table(places.by_id[woeid].name, episodes[woeid].values()))
    if not episodes:
        why = (
            "no topic surged"
            if has_warmed_up
            else "there were too few posts to learn what is normal"
        )
        console.print(f"Nothing trended: {why}.")
    if held:
        named = printable(", ".join(list(held)[:_MOST_HELD]))
        more = f", and {len(held) - _MOST_HELD} more" if len(held) > _MOST_HELD else ""
        hint = "`groundswell explain` says why."
        console.print(Text(f"Held back as likely campaigns: {named}{more}. {hint}"))


def _follow(episodes: dict[str, _Episode], trend: Trend, rank: int, as_of: int) -> None:
    episode = episodes.setdefault(trend.id, _Episode(trend, as_of, rank))
    episode.until, episode.best_rank = as_of, min(episode.best_rank, rank)
    if trend.score >= episode.trend.score:
        episode.trend = trend
    episode.trend.peak_volume_1h = trend.peak_volume_1h


def _table(place: str, episodes: Iterable[_Episode]) -> Table:
    table = Table(title=Text(printable(place)), title_justify="left", title_style="bold", box=None)
    table.add_column("From (UTC)", no_wrap=True)
    for heading in ("Minutes", "Best rank", "Posts/h"):
        table.add_column(heading, justify="right")
    table.add_column("Trend")
    for episode in episodes:
        trend = episode.trend
        what = Text.assemble(
            (printable(trend.name), "bold"),
            (printable("  " + ", ".join(trend.aliases[:4])), "dim"),
            f"\n{printable(trend.context)}" if trend.context else "",
        )
        table.add_row(
            f"{datetime.fromtimestamp(trend.started_at, UTC):%Y-%m-%d %H:%M:%S}",
            str(round((episode.until - trend.started_at) / 60)),
            str(episode.best_rank),
            f"{trend.peak_volume_1h:,}",
            what,
        )
    return table
