"""The review queue, with its evidence."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from serving.api.details import NO_DETAIL, Minute, Post, minutes, render_post
from serving.api.parameters import Count
from serving.boards.snapshot import Snapshot
from serving.corroboration import Coverage, coverage_of
from serving.http.routes import Routes
from serving.moderation.queue import Case, cases
from serving.render import location
from serving.service import Service
from serving.shapes import Location, moment
from sinks.redis.boards import BoardReader, region_of

SAMPLE_POSTS = 10
MINUTES_SHOWN = 60

routes = Routes("Moderation", "moderator")


class QueueQuery(Struct):
    count: Count = 50


class ReviewItem(Struct):
    topic: str
    aliases: list[str]
    standing: Literal["held", "unapproved"]
    locations: list[Location]
    started_at: datetime
    tweet_volume_1h: int
    suspicion: Annotated[float | None, Meta(description="The chance that it is a campaign.")]
    evidence: list[str]
    signals: dict[str, float]
    sample_posts: list[Post]
    volume_timeseries: list[Minute]
    coverage: list[Coverage]


class Queue(Struct):
    total: int
    items: list[ReviewItem]


@routes("GET /internal/review")
def review_queue(service: Service, query: QueueQuery) -> Queue:
    """The topics that wait for a moderator, the most talked-about first."""
    snapshot = service.mirror.snapshot
    waiting = list(cases(snapshot).values())
    return Queue(len(waiting), [_item(case, snapshot, service) for case in waiting[: query.count]])


def _item(case: Case, snapshot: Snapshot, service: Service) -> ReviewItem:
    trend, suspicion = case.trend, case.trend.suspicion
    region = region_of(case.board.woeid, case.board.lang)
    detail = service.if_at_hand(lambda s: BoardReader(s).detail(region, trend.id)) or NO_DETAIL
    coverage = coverage_of(trend, snapshot)
    return ReviewItem(
        topic=trend.name,
        aliases=trend.aliases,
        standing="held" if suspicion else "unapproved",
        locations=[location(woeid, service.places) for woeid in case.woeids],
        started_at=moment(trend.started_at),
        tweet_volume_1h=trend.volume_1h,
        suspicion=round(suspicion.score, 3) if suspicion else None,
        evidence=[*(suspicion.reasons if suspicion else ()), *_in_its_favour(coverage)],
        signals=suspicion.signals if suspicion else {},
        sample_posts=[render_post(post, service.api) for post in detail.posts[:SAMPLE_POSTS]],
        volume_timeseries=minutes(detail)[-MINUTES_SHOWN:],
        coverage=coverage,
    )


def _in_its_favour(coverage: list[Coverage]) -> list[str]:
    sources = ", ".join(dict.fromkeys(item.source for item in coverage))
    return [f"In its favour: it is also reported by {sources}."] if coverage else []
