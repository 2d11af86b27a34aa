"""Trend events: what changed between one board of a region and the next."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from udfs.ranking.board import Board, TrendType

Standing = Literal["listed", "rising", "held"]
Change = Literal["started", "changed", "ended", "rising"]


class Member(Struct, array_like=True):
    """As much of a trend as events speak of."""

    standing: Standing
    name: str
    aliases: list[str]
    type: TrendType
    category: str | None


Roster = dict[str, Member]  # By the trend's id.


class TrendEvent(Struct, kw_only=True):
    """One entry of the event stream, as JSON in its field `event`."""

    version: int = 1
    change: Change
    at: int  # Event time, in epoch seconds.
    woeid: int
    lang: str | None
    trend_id: str
    name: str
    aliases: list[str]
    type: TrendType
    category: str | None


def roster_of(board: Board) -> Roster:
    lists = {"rising": board.rising, "held": board.held, "listed": board.trends}
    return {
        trend.id: Member(standing, trend.name, trend.aliases, trend.type, trend.category)  # type: ignore[arg-type]
        for standing, trends in lists.items()
        for trend in trends
    }


def events_between(before: Roster, after: Roster, board: Board) -> Iterator[TrendEvent]:
    for trend_id in before | after:
        if change := _change(before.get(trend_id), after.get(trend_id)):
            member = before[trend_id] if change == "ended" else after[trend_id]
            yield TrendEvent(
                change=change,
                at=board.as_of,
                woeid=board.woeid,
                lang=board.lang,
                trend_id=trend_id,
                name=member.name,
                aliases=member.aliases,
                type=member.type,
                category=member.category,
            )


def _change(old: Member | None, new: Member | None) -> Change | None:
    match old and old.standing, new and new.standing:
        case "listed", "listed":
            return "changed" if old != new else None
        case "listed", _:
            return "ended"
        case _, "listed":
            return "started"
        case ((None | "held"), "rising"):
            return "rising"
    return None
