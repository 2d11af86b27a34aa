"""Mastodon's trending tags, for clients that were written against them."""

from typing import Annotated

from msgspec import UNSET, Meta, Struct, UnsetType

from serving.api.parameters import Language, Woeid, base_language, known
from serving.boards.edition import Entry
from serving.http.routes import Routes
from serving.render import search_for
from serving.service import Service
from udfs.places.tree import WORLD

MOST_TAGS = 20
DAY = 24 * 3600

routes = Routes("Mastodon")


class TagsQuery(Struct):
    limit: Annotated[int, Meta(ge=1, description="More than 20 gives 20.")] = 10
    offset: Annotated[int, Meta(ge=0, le=1000)] = 0
    woeid: Woeid = WORLD
    lang: Language | UnsetType = UNSET


class TagDay(Struct):
    day: str
    uses: Annotated[str, Meta(description="Posts in the last 24 hours.")]
    accounts: Annotated[str, Meta(description="An upper bound: it repeats `uses`.")]


class Tag(Struct):
    name: str
    url: str
    history: list[TagDay]


class Instance(Struct):
    title: str
    version: str


@routes("GET /api/v1/trends/tags")
def mastodon_tags(service: Service, query: TagsQuery) -> list[Tag]:
    """The trends that have a hashtag, as Mastodon gives them."""
    snapshot, woeid = service.mirror.snapshot, known(query.woeid, service)
    today = int(snapshot.heading(woeid)["as_of"].timestamp()) // DAY * DAY
    entries = snapshot.listing(woeid, base_language(query.lang)).entries
    tags = [tag for entry in entries if (tag := _tag(entry, today, service))]
    return tags[query.offset :][: min(query.limit, MOST_TAGS)]


@routes("GET /api/v1/instance")
def mastodon_instance(service: Service) -> Instance:
    """The version of Mastodon's API, which clients ask for before they ask for tags."""
    return Instance("Groundswell", "4.0.0 (compatible; Groundswell)")


def _tag(entry: Entry, today: int, service: Service) -> Tag | None:
    row = entry.row
    if hashtag := next((name for name in (row.name, *row.aliases) if name.startswith("#")), None):
        _, url = search_for(hashtag, row.woeid, service.api)
        uses = str(row.tweet_volume_24h)
        return Tag(hashtag[1:], url, [TagDay(str(today), uses, uses)])
    return None
