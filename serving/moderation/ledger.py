"""Every decision that this process knows.

A decision is first written to this machine's log, and reaches other machines through Redis. Each
side is refilled from the other, so losing one of them loses nothing.
"""

import threading
import time
from collections.abc import Iterable, Mapping

from serving.moderation.rules import Rules
from serving.moderation.settings import ModerationSettings
from sinks.decisions import Decision, append_decisions, read_decisions
from sinks.redis.shelves import decision_shelf
from sinks.redis.store import Store
from udfs.errors import UserError


class Ledger:
    def __init__(self, settings: ModerationSettings, store: Store) -> None:
        self.settings = settings
        self.decisions: Mapping[str, Decision] = {}
        self._rules = Rules([], settings, time.time())
        self._shelf = decision_shelf(store)
        self._lock = threading.RLock()
        self._logged: set[str] = set()
        self._log_size = -1
        self._exchanged: tuple[object, object] = (None, None)

    def open(self) -> None:
        """Fail now, if the log cannot be read and written."""
        try:
            append_decisions(self.settings.log, [])
            self._read_log()
        except OSError as error:
            raise UserError(f"cannot use moderation.log: {error}") from None

    def rules(self, now: float) -> Rules:
        """The same object, until a decision is made or lapses."""
        with self._lock:
            if now >= self._rules.lapse_at:
                self._rules = Rules(self.decisions.values(), self.settings, now)
            return self._rules

    def record(self, decision: Decision) -> None:
        append_decisions(self.settings.log, [decision])
        self._learn([decision])

    def follow_log(self) -> None:
        """Take in what other processes on this machine have decided, and log what it lacks."""
        with self._lock:
            self._read_log()
            if unlogged := self.decisions.keys() - self._logged:
                append_decisions(self.settings.log, (self.decisions[name] for name in unlogged))

    def exchange(self) -> None:
        """Take from Redis what we lack, and give it what it lacks."""
        shared, known = self._shelf.load(), self.decisions
        if shared is not self._exchanged[0] or known is not self._exchanged[1]:
            self._learn(shared.values())
            self._shelf.put({name: known[name] for name in known.keys() - shared.keys()})
            self._exchanged = shared, known

    def _read_log(self) -> None:
        log = self.settings.log
        if (size := log.stat().st_size if log.exists() else 0) != self._log_size:
            logged = read_decisions(log)
            self._learn(logged)
            self._logged, self._log_size = {decision.id for decision in logged}, size

    def _learn(self, decisions: Iterable[Decision]) -> None:
        with self._lock:
            if new := {d.id: d for d in decisions if d.id not in self.decisions}:
                self.decisions = {**self.decisions, **new}
                self._rules = Rules(self.decisions.values(), self.settings, time.time())
