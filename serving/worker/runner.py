"""Runs the extensions. Each has a queue and threads of its own, so none holds up another."""

import time
from collections.abc import Iterable
from typing import Any

from msgspec import json

from serving.service import Service
from serving.worker.extension import Extension, Gone, NotYet, Step
from serving.worker.feeds import Feeds
from serving.worker.newsrooms import Newsrooms
from serving.worker.notifications import Notifications
from serving.worker.settings import WorkerSettings
from serving.worker.summaries import Summaries
from sinks.redis.boards import BoardReader
from sinks.redis.tasks import Task, TaskQueue

THREADS_EACH = 4
IDLE_SECONDS = 0.5
EVENTS_AT_ONCE = 1000


def start(service: Service, settings: WorkerSettings) -> list[str]:
    """Start the extensions that are set up, and name them. They stop with the service."""
    wanted: list[tuple[type[Extension[Any]], object]] = [
        (Summaries, settings.model_url),
        (Notifications, settings.push_url),
        (Feeds, settings.feeds),
        (Newsrooms, True),
    ]
    runners = [Runner(kind(service, settings)) for kind, is_set in wanted if is_set]
    for runner in runners:
        service.mirror.every(IDLE_SECONDS, runner.follow_events)
        for _ in range(THREADS_EACH):
            service.mirror.every(IDLE_SECONDS, runner.work_off)
    return [runner.extension.name for runner in runners]


class Runner:
    def __init__(self, extension: Extension[Any]) -> None:
        self.extension = extension
        self._mirror = extension.service.mirror
        self._events = BoardReader(extension.service.store)
        self._queue = TaskQueue(extension.service.store, extension.name)
        self._lease_seconds = 3 * extension.settings.timeout_seconds

    def follow_events(self) -> None:
        """Tasks are added before the position moves, and adding one twice does nothing."""
        if not self._mirror.snapshot.redis_is_up:
            return
        self._add(self.extension.on_time(time.time()))
        while events := self._events.events(self._queue.position(), EVENTS_AT_ONCE):
            self._add(step for _, event in events for step in self.extension.on_event(event))
            self._queue.advance(events[-1][0])

    def work_off(self) -> None:
        """Do what is due. A task that raises stays claimed, and falls due again after its lease."""
        while self._mirror.snapshot.redis_is_up and not self._mirror.is_stopping:
            if (task := self._queue.claim(time.time(), self._lease_seconds)) is None:
                return
            step = Step(task.id, json.decode(task.work, type=self.extension.work))
            self._add(self._outcome(step, time.time()), finished=task.id)

    def _outcome(self, step: Step[Any], now: float) -> list[Step[Any]]:
        try:
            return list(self.extension.perform(step, now))
        except Gone:
            return []
        except NotYet as wait:
            # The longer it has waited, the less often it is looked at.
            return [step._replace(due=now + min(max((now - wait.since) / 10, 1), 60))]

    def _add(self, steps: Iterable[Step[Any]], finished: str = "") -> None:
        tasks = [Task(step.id, json.encode(step.work).decode(), step.due) for step in steps]
        if tasks or finished:
            self._queue.add(tasks, time.time(), finished)
