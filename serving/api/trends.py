"""Boards, rising topics and the list of places."""

from typing import Annotated, cast

from msgspec import UNSET, Meta, Struct, UnsetType

from serving.api.parameters import Count, Language, UserId, Woeid, base_language, known
from serving.http.access import Caller
from serving.http.routes import Routes
from serving.personal.blend import personal_board
from serving.promotion import promoted_row
from serving.render import DEFAULT_COUNT, location
from serving.service import Service
from serving.shapes import Heading, Location, TrendList, TrendRow
from sinks.redis.profiles import Profile, Profiles
from udfs.places.tree import WORLD

routes = Routes("Trends")


class RegionQuery(Struct):
    woeid: Woeid | UnsetType = UNSET
    count: Count = DEFAULT_COUNT
    lang: Language | UnsetType = UNSET


class TrendsQuery(RegionQuery):
    user_id: UserId | UnsetType = UNSET
    promoted: Annotated[bool, Meta(description="Hold an auction for one more row.")] = False


class RisingList(Heading, kw_only=True):
    trends: list[TrendRow]


class AvailablePlace(Struct):
    name: str
    woeid: int
    kind: str
    parent: int | None
    country_code: str | None


class PlacesQuery(Struct):
    count: Count = 10


class LivelyPlace(Location):
    top_trend: str


class Lively(Struct):
    locations: list[LivelyPlace]


class Available(Struct):
    locations: list[AvailablePlace]


@routes("GET /api/v1/trends")
def trends(service: Service, caller: Caller, query: TrendsQuery) -> TrendList:
    """A region's board.

    The region is `woeid`, else the user's home, else the world. `user_id` and `promoted` need the
    frontend's token.
    """
    if query.user_id or query.promoted:
        caller.require("frontend")
    snapshot, lang = service.mirror.snapshot, base_language(query.lang)
    profile = _profile(query.user_id, service) if query.user_id else None
    home = profile.home if profile and profile.home in service.places.by_id else None
    woeid = known(query.woeid or home or WORLD, service)
    entries, status, filled_from = snapshot.listing(woeid, lang)
    if profile:
        picks = personal_board(snapshot, woeid, lang, profile, query.count)
        organic = [candidate.row for candidate, _ in picks]
        # Encoding the same rows for every user would take a fifth of each request.
        rows = cast(list[TrendRow], [candidate.json_for(reason) for candidate, reason in picks])
    else:
        rows = organic = [entry.row for entry in entries[: query.count]]
    if query.promoted and (paid := promoted_row(service, snapshot, woeid, organic)):
        rows.insert(0, paid)
    return TrendList(
        **snapshot.heading(woeid),
        lang=lang or UNSET,
        status=status,
        filled_from=location(filled_from, service.places) if filled_from else UNSET,
        trends=rows,
    )


@routes("GET /api/v1/trends/rising")
def rising(service: Service, query: RegionQuery) -> RisingList:
    """Topics that are not on the board yet, but are on the way."""
    snapshot, woeid = service.mirror.snapshot, known(query.woeid or WORLD, service)
    entries = snapshot.rising(woeid, base_language(query.lang))[: query.count]
    return RisingList(**snapshot.heading(woeid), trends=[entry.row for entry in entries])


@routes("GET /api/v1/trends/available")
def available(service: Service) -> Available:
    """Every region that can have a board."""
    return Available(
        [
            AvailablePlace(place.name, place.woeid, place.kind, place.parent, place.country_code)
            for place in service.places.by_id.values()
        ]
    )


@routes("GET /api/v1/trends/places")
def lively_places(service: Service, query: PlacesQuery) -> Lively:
    """The countries and cities with the strongest trends of their own."""
    snapshot, tops = service.mirror.snapshot, []
    for edition in snapshot.editions():
        place = service.places.by_id.get(edition.board.woeid)
        top = next(filter(snapshot.is_current, edition.trends), None)
        if top and place and place.woeid != WORLD:
            tops.append((top.score, LivelyPlace(place.name, place.woeid, top.name)))
    tops.sort(key=lambda pair: -pair[0])
    return Lively([place for _, place in tops[: query.count]])


def _profile(user: str, service: Service) -> Profile | None:
    return service.if_at_hand(lambda store: Profiles(store).get(user))
