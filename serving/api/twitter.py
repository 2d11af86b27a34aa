"""Twitter's trend routes, for clients that were written against them."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from serving.api.parameters import Woeid, known
from serving.http.routes import Routes
from serving.service import Service
from serving.shapes import Location
from udfs.places.tree import Place, Places

MOST_TRENDS = 50

routes = Routes("Twitter")


class PlaceQuery(Struct):
    id: Woeid
    exclude: Literal["hashtags"] | UnsetType = UNSET


class PointQuery(Struct):
    lat: Annotated[float, Meta(ge=-90, le=90)]
    long: Annotated[float, Meta(ge=-180, le=180)]


class V2Query(Struct):
    max_trends: Annotated[int, Meta(ge=1, le=MOST_TRENDS)] = 20


class V1Trend(Struct):
    name: str
    url: str
    promoted_content: None
    query: str
    tweet_volume: int


class V1Board(Struct):
    trends: list[V1Trend]
    as_of: datetime
    created_at: datetime
    locations: list[Location]


class PlaceType(Struct):
    code: int
    name: str


class V1Place(Struct, rename="camel"):
    name: str
    place_type: PlaceType
    url: str
    parentid: int
    country: str
    woeid: int
    country_code: str | None


class V2Trend(Struct):
    trend_name: str
    tweet_count: int


class V2Board(Struct):
    data: list[V2Trend]


PLACE_TYPES = {
    "world": PlaceType(19, "Supername"),
    "country": PlaceType(12, "Country"),
    "state": PlaceType(8, "State"),
    "city": PlaceType(7, "Town"),
}


@routes("GET /1.1/trends/place.json")
def twitter_place(service: Service, query: PlaceQuery) -> list[V1Board]:
    """A region's board, as v1.1 gave it."""
    snapshot, woeid = service.mirror.snapshot, known(query.id, service)
    rows = [entry.row for entry in snapshot.listing(woeid).entries]
    rows = [row for row in rows if not (query.exclude and row.name.startswith("#"))][:MOST_TRENDS]
    as_of, location = (snapshot.heading(woeid)[field] for field in ("as_of", "location"))
    oldest = min((row.started_trending_at or as_of for row in rows), default=as_of)
    trends = [V1Trend(row.name, row.url, None, row.query, row.tweet_volume_24h) for row in rows]
    return [V1Board(trends, as_of, oldest, [location])]


@routes("GET /1.1/trends/available.json")
def twitter_available(service: Service) -> list[V1Place]:
    """Every region, as v1.1 gave them."""
    return [_render(place, service.places) for place in service.places.by_id.values()]


@routes("GET /1.1/trends/closest.json")
def twitter_closest(service: Service, query: PointQuery) -> list[V1Place]:
    """The city nearest to a point."""
    return [_render(service.places.closest(query.lat, query.long), service.places)]


@routes("GET /2/trends/by/woeid/{woeid}")
def twitter_by_woeid(service: Service, woeid: Woeid, query: V2Query) -> V2Board:
    """A region's board, as v2 gives it."""
    entries = service.mirror.snapshot.listing(known(woeid, service)).entries[: query.max_trends]
    return V2Board([V2Trend(entry.row.name, entry.row.tweet_volume_24h) for entry in entries])


def _render(place: Place, places: Places) -> V1Place:
    country = places.countries.get(place.country_code)
    return V1Place(
        name=place.name,
        place_type=PLACE_TYPES[place.kind],
        url=f"/1.1/trends/place.json?id={place.woeid}",
        parentid=place.parent or 0,
        country=country.name if country else "",
        woeid=place.woeid,
        country_code=place.country_code,
    )
