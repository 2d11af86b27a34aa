"""Boards and trends in the API's shape. Pure functions, with no Flask."""

from typing import Any
from urllib.parse import quote

import msgspec

from serving.settings import ApiSettings
from serving.shapes import Location, TrendList, TrendRow, moment
from udfs.places.tree import WORLD, Places
from udfs.ranking.board import Activity, Board, Trend

DEFAULT_COUNT = 30


def render_board(
    board: Board, places: Places, settings: ApiSettings, count: int = DEFAULT_COUNT
) -> dict[str, Any]:
    """A replayed board as the reply to `GET /api/v1/trends`, with no moderation applied."""
    reply = TrendList(
        as_of=moment(board.as_of),
        location=location(board.woeid, places),
        stale=False,
        source="archive",
        lang=board.lang or msgspec.UNSET,
        status=board.status,
        trends=[render_trend(trend, board.woeid, settings) for trend in board.trends[:count]],
    )
    rendered: dict[str, Any] = msgspec.to_builtins(reply)
    return rendered


def render_trend(trend: Trend, woeid: int, settings: ApiSettings) -> TrendRow:
    query, url = search_for(trend.name, woeid, settings)
    return TrendRow(
        name=trend.name,
        query=query,
        url=url,
        tweet_volume_24h=trend.volume_24h,
        tweet_volume_1h=trend.volume_1h,
        category=trend.category,
        context=trend.context,
        context_source="extract" if trend.context else None,
        started_trending_at=moment(trend.started_at),
        trend_type=trend.type,
        phase=trend.phase,
        sparkline=trend.sparkline,
        score=round(trend.score, 3),
        velocity_ratio=round(trend.velocity_ratio, 2),
        aliases=trend.aliases,
        entity=trend.entity,
        lang=trend.lang,
        woeid=woeid,
    )


def render_activity(name: str, topic: Activity, settings: ApiSettings) -> TrendRow:
    query, url = search_for(name, WORLD, settings)
    return TrendRow(
        name=name,
        query=query,
        url=url,
        tweet_volume_24h=topic.volume_24h,
        tweet_volume_1h=topic.volume_1h,
        category=None,
        context=None,
        context_source=None,
        started_trending_at=None,
        trend_type="sustained",
        phase=None,
        sparkline=topic.sparkline,
        score=0,
        velocity_ratio=1,
        aliases=[],
        entity=None,
        lang=None,
        woeid=WORLD,
    )


def search_for(name: str, woeid: int, settings: ApiSettings) -> tuple[str, str]:
    """A topic's search query, with a phrase in quotes, and the link that runs it."""
    query = quote(f'"{name}"' if " " in name else name, safe="")
    return query, settings.search_url.replace("{query}", query).replace("{woeid}", str(woeid))


def location(woeid: int, places: Places) -> Location:
    """A region that the job has, and our own settings lack, goes by its number."""
    place = places.by_id.get(woeid)
    return Location(place.name if place else str(woeid), woeid)
