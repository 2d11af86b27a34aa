"""Why a topic is trending."""

from datetime import datetime
from typing import Annotated
from urllib.parse import quote

from msgspec import Meta, Struct
from werkzeug.exceptions import NotFound

from serving.api.parameters import Topic, Woeid, known
from serving.boards.edition import Entry
from serving.boards.snapshot import Snapshot
from serving.corroboration import Coverage, coverage_of
from serving.http.routes import Routes
from serving.moderation.terms import name_key
from serving.service import Service
from serving.settings import ApiSettings
from serving.shapes import Authorship, Heading, TrendRow, moment
from sinks.redis.boards import BoardReader
from udfs.places.tree import WORLD, Places
from udfs.ranking.board import Detail, Quote

TOP_POSTS = 10
TOP_PLACES = 10
NO_DETAIL = Detail([], [], {}, {}, 0, [], [])

routes = Routes("Trends")


class DetailsQuery(Struct):
    woeid: Woeid = WORLD


class Post(Struct):
    id: str
    author: str
    text: str
    created_at: datetime
    url: str | None


class Minute(Struct):
    time: datetime
    count: int
    expected: Annotated[float, Meta(description="The count, had there been no surge.")]


class PlaceShare(Struct):
    name: str
    woeid: int
    share: float


class AgeShare(Struct):
    age_group: str
    share: float


class Demographics(Struct):
    top_geos: list[PlaceShare]
    top_age_groups: list[AgeShare]


class Details(Heading, kw_only=True):
    topic: str
    trend: TrendRow
    summary: str | None
    summary_source: Authorship | None
    related_topics: list[str]
    top_tweets: list[Post]
    volume_timeseries: list[Minute]
    demographics: Demographics
    coverage: Annotated[list[Coverage], Meta(description="Outside sources that speak of it.")]


@routes("GET /api/v1/trends/{topic}/details")
def details(service: Service, topic: Topic, query: DetailsQuery) -> Details:
    """A trend's summary, posts, minute series and audience.

    The topic is percent-encoded, and may be any spelling or alias of a listed or rising trend.
    """
    snapshot, woeid = service.mirror.snapshot, known(query.woeid, service)
    entry = _find(snapshot, woeid, topic)
    trend, row = entry.trend, entry.row
    detail = service.if_at_hand(lambda store: BoardReader(store).detail(entry.region, trend.id))
    detail = detail or NO_DETAIL
    posts = list(filter(snapshot.editor.rules.admits, detail.posts))[:TOP_POSTS]
    return Details(
        **service.mirror.snapshot.heading(woeid),  # Stale, if Redis has just failed us.
        topic=trend.name,
        trend=row,
        summary=row.context,
        summary_source=row.context_source,
        related_topics=_related(detail, snapshot, row.woeid),
        top_tweets=[render_post(post, service.api) for post in posts],
        volume_timeseries=minutes(detail),
        demographics=_demographics(detail, service.places),
        coverage=coverage_of(trend, snapshot),
    )


def _related(detail: Detail, snapshot: Snapshot, woeid: int) -> list[str]:
    rules, withheld = snapshot.editor.rules, snapshot.withheld(woeid)
    related = (name for name in detail.related if name_key(name) not in withheld.telling)
    return [name for name in related if rules.may_suggest(name, snapshot.now)]


def render_post(post: Quote, settings: ApiSettings) -> Post:
    url = settings.post_url
    for name, value in ("id", post.id), ("author", post.author):
        url = url and url.replace(f"{{{name}}}", quote(value, safe=""))
    return Post(post.id, post.author, post.text, moment(post.time), url)


def minutes(detail: Detail) -> list[Minute]:
    return [
        Minute(moment(detail.series_start + 60 * minute), count, round(expected, 2))
        for minute, (count, expected) in enumerate(
            zip(detail.observed, detail.expected, strict=True)
        )
    ]


def _find(snapshot: Snapshot, woeid: int, topic: str) -> Entry:
    """A topic that is held or suppressed gets the same answer as one that nobody speaks of."""
    key = name_key(topic)
    entries = [*snapshot.listing(woeid).entries, *snapshot.rising(woeid)]
    for lang in snapshot.languages(woeid):
        entries += snapshot.listed(woeid, lang) + snapshot.rising(woeid, lang)
    if found := [entry for entry in entries if key in entry.names.every]:
        return min(found, key=lambda entry: name_key(entry.trend.name) != key)
    raise NotFound(f"that topic is not trending in {snapshot.places.by_id[woeid].name}")


def _demographics(detail: Detail, places: Places) -> Demographics:
    return Demographics(
        [
            PlaceShare(places.by_id[woeid].name, woeid, share)
            for woeid, share in _largest_first(detail.places)
            if woeid in places.by_id and woeid != WORLD
        ][:TOP_PLACES],
        [AgeShare(*group) for group in _largest_first(detail.age_groups)],
    )


def _largest_first[K](shares: dict[K, float]) -> list[tuple[K, float]]:
    return sorted(((name, round(s, 3)) for name, s in shares.items()), key=lambda pair: -pair[1])
