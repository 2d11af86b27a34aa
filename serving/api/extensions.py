"""What the operator gives the extensions: outside signals, newsrooms' webhooks, and bids."""

import secrets
import time
import uuid
from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct, field, structs
from werkzeug.exceptions import NotFound

from serving.api.parameters import Line, Link, Topic, Woeid, known, requiring
from serving.corroboration import add_signals
from serving.http.routes import Routes
from serving.service import Service
from serving.shelves import Bid, Shelves, Signal, Subscription
from sinks.redis.budgets import Budgets
from sinks.redis.shelves import Shelf
from udfs.places.tree import WORLD

Money = Annotated[int, Meta(description="In millionths of the currency.", ge=1, le=10**15)]
Changes = Annotated[list[Literal["started", "rising"]], Meta(min_length=1, max_length=2)]

routes = Routes("Extensions", "operator")


class NewSignal(Struct, forbid_unknown_fields=True):
    title: Line
    url: Link
    source: Line
    published_at: Annotated[datetime, Meta(tz=True)] | None = None


class NewSubscription(Struct, forbid_unknown_fields=True, kw_only=True):
    url: Link
    woeid: Woeid = WORLD
    changes: Changes = field(default_factory=lambda: ["started"])


class SubscriptionRecord(Struct):
    id: str
    url: str
    woeid: int
    changes: Changes
    secret: Annotated[str, Meta(description="The key that its webhooks are signed with.")]


class NewBid(Struct, forbid_unknown_fields=True, kw_only=True):
    """An offer to show `name` while a topic, or any topic of a category, trends."""

    advertiser: Line
    name: Topic
    url: Link
    text: Line | None = None
    topic: Topic | None = None
    category: Topic | None = None
    woeid: Woeid = WORLD
    max_price: Money
    budget: Money

    def __post_init__(self) -> None:
        if (self.topic is None) == (self.category is None):
            raise ValueError("give a topic or a category, but not both")


class BidRecord(NewBid, kw_only=True):
    id: str
    spent: int


@routes("POST /internal/signals", 204)
def add_signal(
    service: Service, body: NewSignal | Annotated[list[NewSignal], Meta(max_length=1000)]
) -> None:
    """Report what is being said elsewhere: one headline, or a list."""
    now = time.time()
    reported = body if isinstance(body, list) else [body]
    signals = [
        Signal(s.title, s.url, s.source, s.published_at.timestamp() if s.published_at else now)
        for s in reported
    ]
    add_signals(Shelves(service.store).signals, signals, now)


@routes("POST /internal/subscriptions", 201)
def subscribe(service: Service, body: NewSubscription) -> SubscriptionRecord:
    """Send a region's new trends, or its rising ones, to a webhook."""
    woeid, secret = known(body.woeid, service), secrets.token_urlsafe(32)
    subscription = Subscription(body.url, woeid, body.changes, secret)
    name = _shelve(Shelves(service.store).subscriptions, subscription)
    return SubscriptionRecord(name, **structs.asdict(subscription))


@routes("GET /internal/subscriptions")
def subscriptions(service: Service) -> list[SubscriptionRecord]:
    """Every subscription."""
    stored = Shelves(service.store).subscriptions.load()
    return [SubscriptionRecord(name, **structs.asdict(item)) for name, item in stored.items()]


@routes("DELETE /internal/subscriptions/{subscription_id}", 204)
def unsubscribe(service: Service, subscription_id: str) -> None:
    """End a subscription."""
    _unshelve(Shelves(service.store).subscriptions, subscription_id)


@routes("POST /internal/bids", 201)
def place_bid(
    service: Service, body: Annotated[NewBid, requiring("oneOf", "topic", "category")]
) -> BidRecord:
    """Enter a bid for the promoted row, in a region and all that lie within it."""
    known(body.woeid, service)
    name = _shelve(Shelves(service.store).bids, Bid(**structs.asdict(body)))
    return BidRecord(id=name, spent=0, **structs.asdict(body))


@routes("GET /internal/bids")
def bids(service: Service) -> list[BidRecord]:
    """Every bid, with what it has spent."""
    stored, spent = Shelves(service.store).bids.load(), Budgets(service.store).spent()
    return [
        BidRecord(id=name, spent=spent.get(name, 0), **structs.asdict(bid))
        for name, bid in stored.items()
    ]


@routes("DELETE /internal/bids/{bid_id}")
def withdraw_bid(service: Service, bid_id: str) -> BidRecord:
    """Withdraw a bid. The reply is its final account."""
    bid = _unshelve(Shelves(service.store).bids, bid_id)
    spent = Budgets(service.store).spent().get(bid_id, 0)
    return BidRecord(id=bid_id, spent=spent, **structs.asdict(bid))


def _shelve[T](shelf: Shelf[T], item: T) -> str:
    shelf.put({(name := uuid.uuid4().hex): item})
    return name


def _unshelve[T](shelf: Shelf[T], name: str) -> T:
    if (item := shelf.load().get(name)) is None:
        raise NotFound("nothing has that id")
    shelf.remove([name])
    return item
