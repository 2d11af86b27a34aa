"""Keeps a snapshot up to date, from threads of its own."""

import logging
import threading
import time
from collections.abc import Callable, Mapping

from serving.boards.edition import Editor
from serving.boards.replica import Replica
from serving.boards.snapshot import Snapshot
from serving.moderation.ledger import Ledger
from serving.moderation.repeats import blocks_due
from serving.moderation.settings import ModerationSettings
from serving.settings import ApiSettings
from serving.shelves import Bid, Shelves, Signal, Summary
from sinks.decisions import Decision
from sinks.redis.boards import BoardReader
from sinks.redis.store import UNREACHABLE, Store
from udfs.places.tree import Places
from udfs.ranking.board import Activity

POLL_SECONDS = 0.25
SNAPSHOT_SECONDS = 5  # With nothing new, a snapshot is still replaced this often, so that it ages.
HOLDS_SECONDS = 10

log = logging.getLogger(__name__)


class Mirror:
    snapshot: Snapshot

    def __init__(
        self, store: Store, places: Places, api: ApiSettings, moderation: ModerationSettings
    ) -> None:
        self.ledger = Ledger(moderation, store)
        self.has_loaded = False
        self.bids: Mapping[str, Bid] = {}
        self._reader, self._shelves = BoardReader(store), Shelves(store)
        self._places, self._api = places, api
        self._replica = Replica()
        self._summaries: Mapping[str, Summary] = {}
        self._signals: Mapping[str, Signal] = {}
        self._activity: Mapping[int, Activity] = {}
        self._activity_as_of = 0
        self._redis_is_up: bool | None = None
        self._editor = Editor(self.ledger.rules(time.time()), self._summaries, api)
        self._publishing = threading.Lock()
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self.snapshot = self._snapshot(time.time())

    def start(self) -> None:
        """Decisions are loaded before any board. A Redis that hangs holds up one thread alone."""
        self.ledger.open()
        self.follow_redis()
        self.every(POLL_SECONDS, self.follow_redis)
        self.every(POLL_SECONDS, self.follow_log)
        self.every(HOLDS_SECONDS, self.block_repeats)

    def stop(self) -> None:
        self._stopping.set()
        for thread in self._threads:
            thread.join()

    @property
    def is_stopping(self) -> bool:
        return self._stopping.is_set()

    def every(self, seconds: float, chore: Callable[[], None]) -> None:
        def repeat() -> None:
            while not self._stopping.wait(seconds):
                try:
                    chore()
                except UNREACHABLE as error:
                    self.note_outage(error)
                except Exception:
                    log.exception("%s failed, and will be tried again", chore.__name__)

        self._threads.append(threading.Thread(target=repeat, name=chore.__name__, daemon=True))
        self._threads[-1].start()

    def decide(self, decision: Decision) -> None:
        """When this returns, the decision is on disk and in force in this process."""
        self.ledger.record(decision)
        self._publish()

    def follow_redis(self) -> None:
        try:
            self.ledger.exchange()
            self._replica = self._replica.caught_up(self._reader)
            self._follow_activity()
            self._summaries = self._shelves.summaries.load()
            self._signals = self._shelves.signals.load()
            self.bids = self._shelves.bids.load()
        except UNREACHABLE as error:
            self.note_outage(error)
        else:
            self._redis_is_up = True
            self._publish()
            self.has_loaded = True

    def note_outage(self, error: Exception) -> None:
        if self._redis_is_up is not False:
            log.warning("Redis does not answer, so the last boards are served: %s", error)
        self._redis_is_up = False
        self._publish()

    def follow_log(self) -> None:
        try:
            self.ledger.follow_log()
        finally:
            self._publish()

    def block_repeats(self) -> None:
        if self._redis_is_up and (as_of := self._replica.as_of):
            for block in blocks_due(self._reader.holds(), as_of, self.ledger, time.time()):
                self.decide(block)

    def _follow_activity(self) -> None:
        """It can be large, so it is read only when event time has moved."""
        if (as_of := self._replica.as_of or 0) != self._activity_as_of:
            self._activity, self._activity_as_of = self._reader.activity(as_of), as_of

    def _publish(self) -> None:
        with self._publishing:
            old, new = self.snapshot, self._snapshot(time.time())
            if (
                new.now - old.now >= SNAPSHOT_SECONDS
                or new.editor is not old.editor
                or new.signals is not old.signals
                or (new.redis_is_up, new.replica) != (old.redis_is_up, old.replica)
            ):
                self.snapshot = new

    def _snapshot(self, now: float) -> Snapshot:
        replica = self._replica  # Taken before the rules, which are then at least as new.
        rules = self.ledger.rules(now)
        summaries = {name: made for name, made in self._summaries.items() if made.until > now}
        if rules is not self._editor.rules or summaries != self._editor.summaries:
            self._editor = Editor(rules, summaries, self._api)
        is_up = bool(self._redis_is_up)
        shelved = self._signals, self._activity
        return Snapshot(now, replica, self._editor, *shelved, is_up, self._places)
