"""Keeps Redis showing the latest boards, through its outages and after it has lost them."""

import logging
import time
from collections.abc import Collection, Iterable

from sinks.decisions import Decision
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from sinks.redis.shelves import decision_shelf
from sinks.redis.store import UNREACHABLE, Store
from udfs.ranking.board import Board, Update

RETRY_SECONDS = 5

log = logging.getLogger(__name__)


class Showcase:
    """While Redis is away the job goes on. It is brought up to date when it is back."""

    def __init__(self, settings: RedisSettings) -> None:
        self._writer = BoardWriter(settings)
        self._store = Store(settings)
        self._decisions = decision_shelf(self._store)
        self._filled = self._store.key("boards", "filled")
        self._retry_at = 0.0
        self.failures = 0
        self.refills = 0

    def show(self, update: Update, follows: int, latest: Iterable[Board], live: bool) -> None:
        """Write an update, or all of `latest` if Redis is not whole up to the time `follows`."""
        if time.monotonic() < self._retry_at:
            return
        try:
            if not self._is_whole(update.shard, follows):
                # Marked first: if Redis is emptied again in the middle, the mark goes too.
                self._store.client.sadd(self._filled, update.shard)
                update = Update(update.shard, update.as_of, list(latest))
                self.refills += bool(follows)
            self._writer.write(update, live)
        except UNREACHABLE as error:
            self._retry_at = time.monotonic() + RETRY_SECONDS
            self.failures += 1
            log.warning("Boards are waiting for Redis: %s", error)

    def decisions(self) -> Collection[Decision]:
        """Moderators' decisions. With Redis away, history makes do with those that it has."""
        try:
            return self._decisions.load().values()
        except UNREACHABLE:
            return ()

    def _is_whole(self, shard: int, up_to: int) -> bool:
        was_filled = self._store.client.sismember(self._filled, str(shard))
        return bool(was_filled) and (self._writer.as_of(shard) or 0) >= up_to
