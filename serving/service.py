"""What the routes and the worker work with."""

from collections.abc import Callable
from dataclasses import dataclass
from threading import BoundedSemaphore

from serving.boards.mirror import Mirror
from serving.intake import Intake
from serving.moderation.clearances import Messenger
from serving.moderation.settings import ModerationSettings
from serving.settings import ApiSettings
from sinks.redis.settings import RedisSettings
from sinks.redis.store import UNREACHABLE, Store
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.posts.settings import InputSettings

THREADS = 32  # For requests, in each process.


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

    def start(self) -> None:
        self.mirror.start()
        if self.intake:
            self.mirror.every(0.5, Messenger(self.mirror.ledger, self.store, self.intake).tell_job)

    def stop(self) -> None:
        self.mirror.stop()

    def if_at_hand[T](self, read: Callable[[Store], T | None]) -> T | None:
        """Read something that a reply can do without. During an outage, it is not even tried."""
        if not self.mirror.snapshot.redis_is_up:
            return None
        try:
            return read(self._hurried_store)
        except UNREACHABLE as error:
            self.mirror.note_outage(error)
            return None
