"""The shapes of boards in the API. The OpenAPI document is made from these."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

from udfs.ranking.board import Phase, Status, TrendType

Source = Literal["live", "archive"]
Authorship = Literal["extract", "model"]
Reason = Literal["place", "interest", "followed"]


class Location(Struct):
    name: str
    woeid: int


class TrendRow(Struct, kw_only=True):
    """A topic on a board."""

    name: str
    query: Annotated[str, Meta(description="The name as a search query, percent-encoded.")]
    url: str
    tweet_volume_24h: int
    tweet_volume_1h: int
    category: str | None
    context: str | None
    context_source: Annotated[
        Authorship | None, Meta(description="Whether `context` is from a post, or by a model.")
    ]
    started_trending_at: Annotated[
        datetime | None, Meta(description="Null for a followed topic that is active, not surging.")
    ]
    trend_type: TrendType
    phase: Phase | None
    sparkline: Annotated[list[int], Meta(description="Posts an hour for five hours, oldest first.")]
    promoted: bool = False
    score: float
    velocity_ratio: Annotated[float, Meta(description="Its share of posts, over its normal share.")]
    aliases: Annotated[list[str], Meta(description="Other spellings, and topics grouped with it.")]
    entity: str | None
    lang: str | None
    woeid: Annotated[int, Meta(description="The region whose posts these figures count.")]
    reason: Annotated[Reason, Meta(description="On a personalised board.")] | UnsetType = UNSET
    promoted_by: str | UnsetType = UNSET


class Heading(Struct, kw_only=True):
    as_of: Annotated[datetime, Meta(description="The end of the event time that is covered.")]
    location: Location
    stale: Annotated[bool, Meta(description="The job or Redis has not been heard from of late.")]
    source: Annotated[Source, Meta(description="An archive is a replay, and does not age.")]
    notice: str | UnsetType = UNSET


class TrendList(Heading, kw_only=True):
    """A region's board."""

    lang: str | UnsetType = UNSET
    status: Annotated[Status, Meta(description="Why the region has no trends of its own, or `ok`.")]
    filled_from: Location | UnsetType = UNSET
    trends: list[TrendRow]


def moment(epoch_seconds: float) -> datetime:
    return datetime.fromtimestamp(int(epoch_seconds), UTC)
