"""A region's new and rising trends, sent to those who have subscribed."""

from collections.abc import Iterable, Iterator

from serving.render import location
from serving.service import Service
from serving.shelves import Shelves
from serving.worker.extension import Extension, Step
from serving.worker.settings import WorkerSettings
from serving.worker.webhooks import Delivery, deliver
from sinks.redis.events import TrendEvent


class Bulletin(Delivery, kw_only=True):
    subscription: str


class Newsrooms(Extension[Bulletin]):
    name = "newsrooms"
    work = Bulletin

    def __init__(self, service: Service, settings: WorkerSettings) -> None:
        super().__init__(service, settings)
        self._subscriptions = Shelves(service.store).subscriptions

    def on_event(self, event: TrendEvent) -> Iterator[Step[Bulletin]]:
        if event.change in ("started", "rising") and event.lang is None:
            for name, wanted in self._subscriptions.load().items():
                if wanted.woeid == event.woeid and event.change in wanted.changes:
                    step_id = f"{name} {event.change} {event.trend_id}"
                    yield Step(step_id, Bulletin(event=event, subscription=name))

    def perform(self, step: Step[Bulletin], now: float) -> Iterable[Step[Bulletin]]:
        event = step.work.event
        if (to := self._subscriptions.load().get(step.work.subscription)) is None:
            return ()
        payload = {
            "type": f"trend.{event.change}",
            "location": location(event.woeid, self.service.places),
            "trend": self.shown(event).row,
        }
        return deliver(step, payload, to.url, to.secret, self.settings.timeout_seconds, now)
