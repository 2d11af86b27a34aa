"""The decisions in force at one time, and what they make of a board."""

import math
from collections.abc import Collection, Iterable

from serving.moderation.settings import ModerationSettings
from serving.moderation.terms import Terms, name_key
from sinks.decisions import Decision
from udfs.ranking.board import Board, Quote, Trend

BANS = ("suppress", "spam", "block")


class Rules:
    def __init__(
        self, decisions: Collection[Decision], settings: ModerationSettings, now: float
    ) -> None:
        undone = {decision.undoes for decision in decisions}
        standing = [decision for decision in decisions if decision.id not in undone]
        self.bans = [d for d in standing if d.action in BANS and _end(d) > now]
        self.lapse_at = min(map(_end, self.bans), default=math.inf)
        self._banned = Terms(
            [*settings.blocked_terms, *(ban.topic for ban in self.bans if not ban.is_pattern)],
            [*settings.blocked_patterns, *(ban.topic for ban in self.bans if ban.is_pattern)],
        )
        # An approval goes with the story if it takes another of its names. The job does that for
        # a clearance, and here a cleared story's loose aliases must not let a campaign through.
        passed = sorted((d for d in standing if d.action in ("clear", "approve")), key=_end)
        self.clearances = [d for d in passed if d.action == "clear"]
        self._cleared = {name_key(d.topic): _end(d) for d in self.clearances}
        self._approved = {name_key(name): _end(d) for d in passed for name in (d.topic, *d.aliases)}
        self._require_approval = settings.require_approval

    def hides(self, text: str) -> bool:
        """Whether a name or a text would show a banned topic."""
        return self._banned.found_in(text)

    def admits(self, post: Quote) -> bool:
        return not self.hides(post.text) and not self.hides(f"@{post.author}")

    def may_suggest(self, name: str, now: float) -> bool:
        """Whether a topic that is not itself a trend may be offered as a related one."""
        return self._is_approved(name, now) and not self.hides(name)

    def cleared_until(self, name: str) -> float:
        return self._cleared.get(name_key(name), -math.inf)

    def listed(self, board: Board) -> list[Trend]:
        """The board's trends that may be shown, with each cleared hold in its place by score."""
        trends = self.permitted(board.trends)
        for hold in self.permitted(filter(self._is_cleared, board.held)):
            below = (i for i, trend in enumerate(trends) if trend.score < hold.score)
            trends.insert(next(below, len(trends)), hold)
        return trends

    def permitted(self, trends: Iterable[Trend]) -> list[Trend]:
        return [t for t in trends if self._is_approved(t.name, t.started_at) and not self._bans(t)]

    def waiting(self, board: Board) -> list[Trend]:
        """What a moderator has yet to decide."""
        held = [hold for hold in board.held if not self._is_cleared(hold)]
        unapproved = [t for t in board.trends if not self._is_approved(t.name, t.started_at)]
        return [trend for trend in held + unapproved if not self._bans(trend)]

    def _bans(self, trend: Trend) -> bool:
        return self.hides(trend.name) or any(map(self.hides, trend.aliases))

    # A verdict covers whole episodes: those that start before it lapses. It is matched by name
    # alone, or a campaign could pass by taking a cleared topic among its aliases.
    def _is_cleared(self, trend: Trend) -> bool:
        return trend.started_at < self.cleared_until(trend.name)

    def _is_approved(self, name: str, at: float) -> bool:
        return not self._require_approval or at < self._approved.get(name_key(name), -math.inf)


def _end(decision: Decision) -> float:
    return math.inf if decision.until is None else decision.until
