"""Carries history to ClickHouse on a thread of its own, so that an outage holds up no board."""

import logging
import threading
import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from jobs.publish.marks import mark_suppressed
from sinks.decisions import Decision
from sinks.history import writing
from sinks.history.decisions import add_decisions, bans
from sinks.history.rows import Rows
from sinks.history.schema import open_history
from sinks.history.settings import HistorySettings

PRUNE_SECONDS = 3600

log = logging.getLogger(__name__)


class Load(NamedTuple):
    end: int  # The outbox's entries before this one are in `rows`.
    rows: Rows


class Courier:
    """Takes one load a shard, and writes all that it holds in one insert.

    It keeps nothing that matters: rows leave a checkpointed outbox only once they are delivered.
    """

    def __init__(
        self,
        settings: HistorySettings,
        decisions: Callable[[], Collection[Decision]] = tuple,
        draft: str = "",
    ) -> None:
        self._settings = settings
        self._decisions = decisions
        self._draft = draft
        self._loads: dict[int, Load] = {}
        self._delivered: dict[int, int] = {}
        self._decisions_delivered = 0
        self._prune_at = 0.0
        self._delivering = threading.Lock()
        self._stopping = threading.Event()
        self.failures = 0

    def start(self) -> None:
        threading.Thread(target=self._run, name="history courier", daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def has_room(self, shard: int) -> bool:
        return shard not in self._loads

    def take(self, shard: int, load: Load) -> None:
        self._loads[shard] = load

    def delivered(self, shard: int) -> int:
        """The shard's outbox entries before this one are in ClickHouse."""
        return self._delivered.get(shard, 0)

    def deliver(self) -> None:
        """Write what is held, now. If that raises, it is all still held."""
        with self._delivering:
            loads, decisions = dict(self._loads), self._decisions()
            if loads or len(decisions) != self._decisions_delivered:
                self._write(Rows.joined(load.rows for load in loads.values()), decisions)
            self._decisions_delivered = len(decisions)
            for shard, load in loads.items():
                self._delivered[shard] = load.end
                del self._loads[shard]

    def _write(self, rows: Rows, decisions: Collection[Decision]) -> None:
        with open_history(self._settings) as history:
            add_decisions(history, decisions)
            mark_suppressed(rows, bans(history))
            writing.write(history, rows, self._draft)
            if not self._draft and time.monotonic() > self._prune_at:
                self._prune_at = time.monotonic() + PRUNE_SECONDS
                writing.prune(history, self._settings)

    def _run(self) -> None:
        period = self._settings.flush_seconds
        # Shards hand over their loads on the period's beat. This comes a little after it.
        while not self._stopping.wait(period - (time.time() - period / 5) % period):
            try:
                self.deliver()
            except Exception as error:  # The thread must outlive whatever goes wrong.
                self.failures += 1
                log.warning("History is waiting in the outbox: %s", error)
