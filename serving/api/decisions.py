"""Suppressions, the blocklist, verdicts on the queue, and the log of them all."""

import time
import uuid
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct
from werkzeug.exceptions import Conflict, NotFound

from serving.api.parameters import Count, Topic, requiring
from serving.http.access import Caller
from serving.http.routes import Routes
from serving.moderation.queue import case_of
from serving.moderation.settings import require_valid
from serving.moderation.terms import name_key
from serving.service import Service
from serving.shapes import moment
from sinks.decisions import Action, Decision

DAY_HOURS = 24

Hours = Annotated[float, Meta(gt=0, le=100_000)]
Why = Annotated[str, Meta(max_length=1000)]

routes = Routes("Moderation", "moderator")


class Suppression(Struct, forbid_unknown_fields=True):
    topic: Topic
    reason: Why = ""
    duration_hours: Hours = DAY_HOURS


class Verdict(Struct, forbid_unknown_fields=True):
    topic: Topic
    action: Literal["suppress", "spam", "clear", "approve"]
    reason: Why = ""


class Block(Struct, forbid_unknown_fields=True):
    """A term, in any spelling, or a regular expression."""

    term: Topic | None = None
    pattern: Topic | None = None
    reason: Why = ""
    duration_hours: Annotated[Hours, Meta(description="By default, for good.")] | None = None

    def __post_init__(self) -> None:
        if (self.term is None) == (self.pattern is None):
            raise ValueError("give a term or a pattern, but not both")
        if self.pattern:
            require_valid(self.pattern)


class LogQuery(Struct):
    count: Count = 50
    offset: Annotated[int, Meta(ge=0, le=10**9)] = 0


class DecisionRecord(Struct):
    id: str
    at: datetime
    moderator: str
    action: Action
    topic: str
    is_pattern: bool
    reason: str
    until: datetime | None
    undoes: str | None


class Decisions(Struct):
    decisions: Annotated[list[DecisionRecord], Meta(description="Newest first.")]


@routes("POST /internal/trends/suppress")
def suppress(service: Service, caller: Caller, body: Suppression) -> DecisionRecord:
    """Keep a topic, in all its spellings, off every route for a time."""
    return _judge(service, caller, "suppress", body.topic, body.reason, body.duration_hours)


@routes("GET /internal/trends/suppress")
def suppressions(service: Service) -> Decisions:
    """Every suppression, spam verdict and block that is in force."""
    return _listed(_bans(service))


@routes("DELETE /internal/trends/suppress/{topic}")
def unsuppress(service: Service, caller: Caller, topic: Topic) -> Decisions:
    """Undo all that keeps a topic off the boards, but for patterns and settings."""
    bans = [b for b in _bans(service) if not b.is_pattern and name_key(b.topic) == name_key(topic)]
    if not bans:
        raise NotFound("that topic is not suppressed")
    return _listed([_undo(service, caller, ban) for ban in bans])


@routes("POST /internal/blocklist")
def block(
    service: Service, caller: Caller, body: Annotated[Block, requiring("oneOf", "term", "pattern")]
) -> DecisionRecord:
    """Block a term or a pattern, whether or not it has been seen."""
    topic, is_pattern = body.term or body.pattern or "", body.pattern is not None
    fields = {"reason": body.reason, "is_pattern": is_pattern}
    return _render(_decide(service, caller, "block", topic, body.duration_hours, **fields))


@routes("POST /internal/decisions")
def decide(service: Service, caller: Caller, body: Verdict) -> DecisionRecord:
    """Give a verdict on a topic.

    `clear` lifts a hold, and `approve` admits a trend where approval is required. Both last for a
    day, as does `suppress`. `spam` puts the topic on the blocklist.
    """
    hours = service.settings.moderation.spam_hours if body.action == "spam" else DAY_HOURS
    return _judge(service, caller, body.action, body.topic, body.reason, hours)


@routes("GET /internal/decisions")
def decision_log(service: Service, query: LogQuery) -> Decisions:
    """Who decided what, when and why."""
    log = sorted(service.mirror.ledger.decisions.values(), key=lambda decision: -decision.at)
    return _listed(log[query.offset :][: query.count])


@routes("DELETE /internal/decisions/{decision_id}")
def undo(service: Service, caller: Caller, decision_id: str) -> DecisionRecord:
    """Undo one decision. It stays in the log."""
    if (decision := service.mirror.ledger.decisions.get(decision_id)) is None:
        raise NotFound("no decision has that id")
    if decision.action == "undo":
        raise Conflict("an undo cannot be undone: make the decision again")
    if decision.action == "clear":
        raise Conflict("the job has been told of this clearance: suppress the topic instead")
    return _render(_undo(service, caller, decision))


def _judge(
    service: Service, caller: Caller, action: Action, topic: str, why: str, hours: float
) -> DecisionRecord:
    """A decision on a topic in the queue keeps the evidence that the moderator was shown."""
    case = case_of(topic, service.mirror.snapshot)
    aliases = case.trend.aliases if case else []
    if case and action in ("clear", "approve"):
        topic = case.trend.name
    signals = case.trend.suspicion.signals if case and case.trend.suspicion else None
    decision = _decide(
        service, caller, action, topic, hours, reason=why, aliases=aliases, signals=signals
    )
    return _render(decision)


def _undo(service: Service, caller: Caller, decision: Decision) -> Decision:
    fields = {"undoes": decision.id, "is_pattern": decision.is_pattern}
    return _decide(service, caller, "undo", decision.topic, None, **fields)


def _decide(
    service: Service, caller: Caller, action: Action, topic: str, hours: float | None, **fields: Any
) -> Decision:
    now = time.time()
    decision = Decision(
        id=uuid.uuid4().hex,
        at=now,
        moderator=caller.name,
        action=action,
        topic=topic,
        until=hours and now + 3600 * hours,
        **fields,
    )
    service.mirror.decide(decision)
    return decision


def _bans(service: Service) -> list[Decision]:
    return service.mirror.ledger.rules(time.time()).bans


def _listed(decisions: Iterable[Decision]) -> Decisions:
    return Decisions([_render(d) for d in sorted(decisions, key=lambda decision: -decision.at)])


def _render(decision: Decision) -> DecisionRecord:
    return DecisionRecord(
        id=decision.id,
        at=moment(decision.at),
        moderator=decision.moderator,
        action=decision.action,
        topic=decision.topic,
        is_pattern=decision.is_pattern,
        reason=decision.reason,
        until=moment(decision.until) if decision.until else None,
        undoes=decision.undoes,
    )
