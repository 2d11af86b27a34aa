"""What the routes and the worker work with."""

import logging
import time
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from threading import BoundedSemaphore
from typing import TypeVar

from msgspec import json

from serving.boards.mirror import Mirror
from serving.moderation.settings import ModerationSettings
from serving.settings import ApiSettings
from serving.shapes import moment
from sinks.redis.settings import RedisSettings
from sinks.redis.store import UNREACHABLE, Store
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.posts.settings import InputSettings

T = TypeVar("T")

# Hands native records to the job. It returns once Kafka has them all, or raises `UserError`.
Intake = Callable[[Sequence[bytes]], None]

THREADS = 32  # For requests, in each process.

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    api: ApiSettings
    moderation: ModerationSettings
    redis: RedisSettings
    places: PlaceSettings
    input: InputSettings


class Service:
    """It connects to nothing until it is started."""

    def __init__(self, settings: Settings, intake: Intake | None = None) -> None:
        self.settings, self.api, self.intake = settings, settings.api, intake
        self.places = Places(settings.places)
        self.store = Store(settings.redis)
        self.mirror = Mirror(self.store, self.places, settings.api, settings.moderation)
        # A slow Kafka may take up half of the threads. The others go on serving boards.
        self.intake_slots = BoundedSemaphore(THREADS // 2)
        hurry = {"timeout_seconds": settings.api.redis_wait_seconds}
        self._hurried_store = Store(settings.redis.model_copy(update=hurry))
        self._unsent_clears: deque[str] = deque()

    def start(self) -> None:
        self.mirror.start()
        self.mirror.every(0.5, self._send_clears)

    def stop(self) -> None:
        self.mirror.stop()

    def if_at_hand(self, read: Callable[[Store], T | None]) -> T | None:
        """Read something that a reply can do without. During an outage, it is not even tried."""
        if not self.mirror.snapshot.redis_is_up:
            return None
        try:
            return read(self._hurried_store)
        except UNREACHABLE as error:
            self.mirror.note_outage(error)
            return None

    def tell_job_cleared(self, topic: str) -> None:
        """The hold is lifted on read already, so this can wait until Kafka answers."""
        if self.intake:
            self._unsent_clears.append(topic)

    def _send_clears(self) -> None:
        while self.intake and self._unsent_clears:
            topic = self._unsent_clears[0]
            notice = {"type": "clear", "topic": topic, "timestamp": moment(time.time())}
            try:
                self.intake([json.encode(notice)])
            except UserError as error:
                log.warning("the job has yet to hear that %r is cleared: %s", topic, error)
                return
            self._unsent_clears.popleft()
