"""Finding the users to notify of one trend: through the index, and by a scan of every profile."""

import random
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from msgspec import json
from rich.console import Console
from rich.table import Table

from benchmarks.made_up import made_up_board, service_over
from jobs.stack.redis import redis_server
from serving.moderation.terms import name_key
from serving.personal.interests import audiences, wanted_keys
from serving.service import Service
from serving.worker.notifications import Notifications, Push
from serving.worker.settings import WorkerSettings
from sinks.redis.boards import BoardReader, BoardWriter
from sinks.redis.profiles import Profile, Profiles, audience_key, user_key
from udfs.categories.classifier import CATEGORIES
from udfs.places.tree import WORLD
from udfs.ranking.board import Trend, Update

BATCH = 2000


def batches(users: int) -> Iterator[list[str]]:
    for start in range(0, users, BATCH):
        yield [str(user) for user in range(start, min(start + BATCH, users))]


def load_profiles(service: Service, users: int) -> None:
    """Each follows two of 400 topics, and one in ten has a strong interest in a category."""
    rng, store = random.Random(0), service.store
    for batch in batches(users):
        pipeline = store.pipeline()
        for user in batch:
            profile = Profile(
                stated={rng.choice(CATEGORIES): 0.9 if rng.random() < 0.1 else 0.3},
                followed_topics=[f"#Topic{topic}" for topic in rng.sample(range(400), 2)],
            )
            profile.audiences = audiences(profile, service.places, 0)
            pipeline.hset(user_key(store, user, "profile"), "profile", json.encode(profile))
            for audience in profile.audiences:
                pipeline.zadd(audience_key(store, audience), {user: 0})
        pipeline.execute()


def by_index(service: Service) -> int:
    """All of the worker's steps up to the webhook, the limits for each user included."""
    settings = WorkerSettings(notify_after_seconds=0)
    extension, found = Notifications(service, settings), 0
    ((_, event),) = BoardReader(service.store).events("0", 1)
    steps = list(extension.on_event(event))
    for step in steps:
        if isinstance(step.work, Push):
            found += len(step.work.notifications)
        else:
            steps += extension.perform(step, time.time())
    return found


def by_scan(service: Service, trend: Trend, users: int) -> int:
    keys = set(map(name_key, (trend.name, *trend.aliases, trend.category or "")))
    pages = map(Profiles(service.store).get_many, batches(users))
    return sum(not keys.isdisjoint(wanted_keys(p, 0)) for page in pages for p in page.values())


def main(users: int = 1_000_000) -> None:
    table = Table(f"{users:,} profiles", "users found", "seconds", box=None)
    with tempfile.TemporaryDirectory() as folder, redis_server(Path(folder)) as redis:
        service, board = service_over(redis.url, Path(folder)), made_up_board(WORLD, trends=1)
        service.store.client.config_set("appendonly", "no")
        load_profiles(service, users)
        BoardWriter(service.settings.redis).write(Update(0, board.as_of, [board]), live=True)
        service.mirror.follow_redis()
        ways: dict[str, Callable[[], int]] = {
            "scan": lambda: by_scan(service, board.trends[0], users),
            "index": lambda: by_index(service),
        }
        for name, find in ways.items():
            start = time.perf_counter()
            table.add_row(name, f"{find():,}", f"{time.perf_counter() - start:.2f}")
    Console().print(table)
