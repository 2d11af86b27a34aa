"""The one promoted row, sold for each request in a second-price auction."""

from functools import lru_cache

from msgspec import UNSET
from msgspec.structs import replace

from serving.boards.snapshot import Snapshot
from serving.moderation.terms import name_key
from serving.render import search_for
from serving.service import Service
from serving.shapes import TrendRow
from serving.shelves import Bid
from sinks.redis.budgets import Budgets, Offer
from udfs.categories.grave import is_grave


def promoted_row(
    service: Service, snapshot: Snapshot, woeid: int, organic: list[TrendRow]
) -> TrendRow | None:
    """The winner among the bids on trends that are being shown. It has been charged."""
    bids = service.mirror.bids
    if not bids or snapshot.heading(woeid)["stale"] or any(map(_is_grave, organic)):
        return None
    lineage = snapshot.places.lineage(woeid)
    by_target = _by_target([row for row in organic if row.started_trending_at])
    eligible = {
        name: bid
        for name, bid in sorted(bids.items())
        if bid.woeid in lineage and _target(bid) in by_target
        if not any(map(snapshot.editor.rules.hides, (bid.name, bid.text or "", bid.advertiser)))
    }
    offers = [Offer(name, b.advertiser, b.max_price, b.budget) for name, b in eligible.items()]
    reserve = service.api.reserve_price
    if not offers:
        return None
    won = service.if_at_hand(lambda store: Budgets(store).auction(offers, reserve))
    return _row(eligible[won], by_target[_target(eligible[won])], service) if won else None


def _target(bid: Bid) -> tuple[str, str]:
    return (
        ("topic", name_key(bid.topic)) if bid.topic else ("category", name_key(bid.category or ""))
    )


def _by_target(rows: list[TrendRow]) -> dict[tuple[str, str], TrendRow]:
    """The highest row that each possible bid would ride on."""
    targets: dict[tuple[str, str], TrendRow] = {}
    for row in reversed(rows):
        targets |= {("topic", name_key(name)): row for name in (row.name, *row.aliases)}
        if row.category:
            targets["category", name_key(row.category)] = row
    return targets


def _row(bid: Bid, trend: TrendRow, service: Service) -> TrendRow:
    """It borrows none of the trend's figures: nobody should take it for a measurement."""
    return replace(
        trend,
        name=bid.name,
        query=search_for(bid.name, trend.woeid, service.api)[0],
        url=bid.url,
        context=bid.text,
        promoted=True,
        promoted_by=bid.advertiser,
        aliases=[],
        sparkline=[],
        reason=UNSET,
        **dict.fromkeys(("tweet_volume_1h", "tweet_volume_24h", "score", "velocity_ratio"), 0),
        **dict.fromkeys(("context_source", "started_trending_at", "phase", "entity")),
    )


def _is_grave(row: TrendRow) -> bool:
    return _reads_as_grave((row.name, *row.aliases, row.context or ""))


_reads_as_grave = lru_cache(maxsize=1 << 14)(is_grave)
