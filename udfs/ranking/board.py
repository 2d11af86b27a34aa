"""Boards: what the job hands to its sinks. Times are epoch seconds of event time."""

from typing import Literal

from msgspec import Struct

TrendType = Literal["breaking", "sustained", "recurring"]
Phase = Literal["rising", "peaking", "declining"]
Status = Literal["ok", "warming_up", "quiet"]


class Quote(Struct):
    """A post that may be shown."""

    id: str
    author: str  # The handle, where one is known.
    text: str
    time: int


class Suspicion(Struct):
    """Why a trend is held."""

    score: float  # The chance, from 0 to 1, that this is a campaign.
    signals: dict[str, float]  # Each piece of evidence, from 0 to 1: what the weights apply to.
    reasons: list[str]  # The same in plain words, strongest first.


class Detail(Struct):
    """A trend's own page."""

    posts: list[Quote]  # Up to 50, varied, best first. For a hold, a fair sample.
    related: list[str]
    places: dict[int, float]  # The share of sampled accounts in each region, by WOEID.
    age_groups: dict[str, float]  # Small groups are already left out.
    series_start: int
    observed: list[int]  # Posts a minute from `series_start`, for up to 24 hours.
    expected: list[float]  # The same had there been no surge.


class Trend(Struct, kw_only=True):
    id: str  # Names one episode in one region. It stays the same if the name changes.
    name: str
    aliases: list[str]  # Other spellings, and the topics grouped under the name.
    score: float
    type: TrendType
    phase: Phase
    entity: str | None  # person, organisation, place, event, work or product.
    category: str | None
    context: str | None
    lang: str | None  # The language of most of its posts.
    started_at: int
    expires_at: int  # With no more posts it leaves the board then. Readers apply this too.
    volume_1h: int
    volume_24h: int
    peak_volume_1h: int
    sparkline: list[int]  # Posts in each of the last five hours, oldest first.
    velocity_ratio: float  # Its share of the region's posts now, over its normal share.
    suspicion: Suspicion | None = None  # Set on holds only.
    detail: Detail | None = None  # None when it is unchanged since this `id` last carried one.


class Board(Struct, kw_only=True):
    """A region's lists. One is sent on each change, and on each whole minute while not empty."""

    woeid: int
    lang: str | None = None  # Set on the world's board for one of its smaller languages.
    as_of: int  # The end of the event time that it covers.
    status: Status
    trends: list[Trend]  # Best first; more than are shown, so that a reader can drop some.
    rising: list[Trend]  # Not listed yet, but on the way. Never has `detail`.
    held: list[Trend]  # Kept off the board for review.
    ended: list[Trend]  # Episodes that left `trends` at `as_of`, as they last stood.


class Activity(Struct):
    """A topic that is busy in the world, surging or not."""

    key: int  # As `udfs.topics.spelling.key_of` gives it.
    as_of: int
    volume_1h: int
    volume_24h: int
    sparkline: list[int]


class Update(Struct):
    """What one region shard has to say, oldest board first."""

    shard: int
    as_of: int  # Every region of the shard stands as last sent up to this time.
    boards: list[Board]
    active: list[Activity] = []
