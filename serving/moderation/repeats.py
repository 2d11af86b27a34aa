"""A topic that is held again and again joins the blocklist for a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import mmh3

from serving.moderation.ledger import Ledger
from serving.moderation.terms import name_key
from sinks.decisions import Decision
from sinks.redis.boards import HOLDS_KEPT_SECONDS

HOUR = 3600


def blocks_due(
    holds: Iterable[tuple[int, str]], as_of: int, ledger: Ledger, now: float
) -> Iterator[Decision]:
    """Every process reaches the same ids, so that a block is made once, and stays undone."""
    settings, rules = ledger.settings, ledger.rules(now)
    duration = settings.repeated_hold_hours * HOUR
    for key, occasions in _occasions(holds).items():
        start, name = occasions[-1]
        block_id = mmh3.hash_bytes(f"{key} {start}").hex()
        is_due = len(occasions) >= settings.repeated_holds and as_of < start + duration
        is_known_real = rules.cleared_until(name) > now - HOLDS_KEPT_SECONDS
        if is_due and not is_known_real and block_id not in ledger.decisions:
            yield Decision(
                id=block_id,
                at=now,
                moderator="groundswell",
                action="block",
                topic=name,
                reason=f"Held on {len(occasions)} occasions within a week",
                until=now + duration,
            )


def _occasions(holds: Iterable[tuple[int, str]]) -> dict[str, list[tuple[int, str]]]:
    """One campaign is held in many regions at about the same time. That is one occasion."""
    occasions: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for start, name in sorted(holds):
        earlier = occasions[name_key(name)]
        if not earlier or start >= earlier[-1][0] + HOUR:
            earlier.append((start, name))
    return occasions
