"""What the API and the worker keep for each other in Redis. Times are epoch seconds."""

from typing import Literal

from msgspec import Struct

from sinks.redis.shelves import Shelf
from sinks.redis.store import Store


class Summary(Struct):
    """A model's answer to "why is this trending?"."""

    topic: str
    text: str
    until: float


class Signal(Struct):
    """A sign, from outside the network, that something is happening."""

    title: str
    url: str
    source: str
    at: float


class Subscription(Struct):
    """A webhook for one region's trends."""

    url: str
    woeid: int
    changes: list[Literal["started", "rising"]]
    secret: str


class Bid(Struct):
    """An offer to be shown while a topic, or a category, trends. Money is in millionths."""

    advertiser: str
    name: str
    url: str
    text: str | None
    topic: str | None
    category: str | None
    woeid: int
    max_price: int
    budget: int


class Shelves:
    def __init__(self, store: Store) -> None:
        self.summaries = Shelf(store, "summaries", Summary)
        self.signals = Shelf(store, "signals", Signal)
        self.subscriptions = Shelf(store, "subscriptions", Subscription)
        self.bids = Shelf(store, "bids", Bid)
