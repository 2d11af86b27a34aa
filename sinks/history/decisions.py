"""Moderators' decisions in ClickHouse: for reports, and to mark what was suppressed."""

from collections.abc import Iterable
from typing import NamedTuple

import msgspec

from sinks.decisions import Decision
from sinks.history.clickhouse import Connection, Row
from sinks.history.reading import END_OF_TIME


class Ban(NamedTuple):
    """A time, in epoch seconds, for which a topic was kept off every board."""

    topic: str
    is_pattern: bool
    since: int
    until: int
    reason: str


def add_decisions(connection: Connection, decisions: Iterable[Decision]) -> None:
    """A decision that is there already is left alone."""
    known = {row["id"] for row in connection.run("SELECT id FROM decisions")}
    if new := [_row(decision) for decision in decisions if decision.id not in known]:
        connection.insert("decisions", new)


def bans(connection: Connection) -> list[Ban]:
    rows = connection.run(
        """SELECT id, action, topic, is_pattern, reason, undoes,
                  toUInt32(decided_at) AS start, toUInt32(until) AS lapse
           FROM decisions FINAL ORDER BY decided_at, id"""
    )
    undone_at = {row["undoes"]: row["start"] for row in reversed(rows)}
    return [
        Ban(
            topic=row["topic"],
            is_pattern=bool(row["is_pattern"]),
            since=row["start"],
            until=min(row["lapse"] or END_OF_TIME, undone_at.get(row["id"], END_OF_TIME)),
            reason=row["reason"] or row["action"],
        )
        for row in rows
        if row["action"] in ("suppress", "spam", "block")
    ]


def _row(decision: Decision) -> Row:
    return {
        "id": decision.id,
        "decided_at": int(decision.at),
        "moderator": decision.moderator,
        "action": decision.action,
        "topic": decision.topic,
        "is_pattern": int(decision.is_pattern),
        "reason": decision.reason,
        "until": None if decision.until is None else int(min(decision.until, END_OF_TIME)),
        "undoes": decision.undoes or "",
        "signals": msgspec.json.encode(decision.signals or {}).decode(),
    }
