"""Boards and a service for the benchmarks of serving."""

import random
import time
from pathlib import Path

from pydantic import SecretStr

from serving.moderation.settings import ModerationSettings
from serving.service import Service, Settings
from serving.settings import ApiSettings
from sinks.redis.settings import RedisSettings
from udfs.categories.classifier import CATEGORIES
from udfs.places.settings import PlaceSettings
from udfs.posts.settings import InputSettings
from udfs.ranking.board import Board, Trend


def service_over(redis_url: str, folder: Path) -> Service:
    api = ApiSettings(token=SecretStr("benchmark"))
    moderation = ModerationSettings(log=folder / "decisions.jsonl")
    redis = RedisSettings(url=redis_url)
    return Service(Settings(api, moderation, redis, PlaceSettings(), InputSettings()))


def made_up_board(woeid: int, trends: int) -> Board:
    rng, now = random.Random(woeid), int(time.time())
    listed = [
        Trend(
            id=f"{woeid}-{topic}",
            name=f"#Topic{topic}",
            aliases=[f"topic {topic} today"],
            score=100 / rank,
            type="breaking",
            phase="rising",
            entity=None,
            category=rng.choice([*CATEGORIES, None, None, None]),
            context=f"People are talking about topic {topic}, and this line says why they are.",
            lang="en",
            started_at=now - 600,
            expires_at=now + 3600,
            volume_1h=(volume := rng.randrange(100, 100_000)),
            volume_24h=3 * volume,
            peak_volume_1h=volume,
            sparkline=[volume // part for part in (50, 40, 20, 4, 1)],
            velocity_ratio=12.5,
        )
        for rank, topic in enumerate(rng.sample(range(400), trends), 1)
    ]
    return Board(woeid=woeid, as_of=now, status="ok", trends=listed, rising=[], held=[], ended=[])
