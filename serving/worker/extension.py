"""What an extension is: a way from events to tasks, and from a task to those that follow it."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, NamedTuple

from serving.boards.edition import Entry
from serving.render import DEFAULT_COUNT
from serving.service import Service
from serving.worker.settings import WorkerSettings
from sinks.redis.boards import region_of
from sinks.redis.events import TrendEvent


class Step[W](NamedTuple):
    """Work to be done once under its id, when it is due. The id in hand means "again"."""

    id: str
    work: W
    due: float = 0


class NotYet(Exception):
    """The trend may not be shown now, but it has not ended."""

    def __init__(self, since: int) -> None:
        self.since = since


class Gone(Exception):
    """The trend has ended, so there is nothing left to do."""


class Extension[W](ABC):
    name: ClassVar[str]
    work: ClassVar[Any]  # The type W, for reading tasks back.

    def __init__(self, service: Service, settings: WorkerSettings) -> None:
        self.service, self.settings = service, settings

    def on_event(self, event: TrendEvent) -> Iterable[Step[W]]:
        return ()

    def on_time(self, now: float) -> Iterable[Step[W]]:
        return ()

    @abstractmethod
    def perform(self, step: Step[W], now: float) -> Iterable[Step[W]]:
        """It may be cut short and run again, so what it does outside must bear repeating."""

    def shown(self, event: TrendEvent, still_at: int = 0) -> Entry:
        """The event's trend as the public sees it now, on a board that has reached `still_at`.

        Every extension comes through here, so none can reach a held or suppressed topic.
        """
        snapshot, place = self.service.mirror.snapshot, (event.woeid, event.lang)
        copy = snapshot.replica.copies.get(region_of(*place))
        edition = snapshot.edition(*place)
        if not copy or not edition or copy.stamp.as_of < event.at:
            raise NotYet(event.at)
        may_rise = event.change == "rising"
        on_board = edition.board.trends + edition.board.rising * may_rise
        if not any(t.id == event.trend_id and snapshot.is_current(t) for t in on_board):
            raise Gone
        public = edition.listed[:DEFAULT_COUNT] + edition.rising * may_rise
        entry = next((entry for entry in public if entry.trend.id == event.trend_id), None)
        if entry is None or copy.as_of < still_at:
            raise NotYet(max(event.at, still_at))
        return entry


def name_of(event: TrendEvent) -> str:
    return f"{event.change} {region_of(event.woeid, event.lang)} {event.trend_id} {event.at}"
