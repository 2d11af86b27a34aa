"""The connection to Redis, and the names of keys."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import redis
from redis.exceptions import RedisClusterException

from sinks.redis.settings import RedisSettings

FORMAT = "v1"
UNREACHABLE = (redis.RedisError, RedisClusterException)


class Store:
    """One server or a cluster, behind the same calls. It connects when first used."""

    def __init__(self, settings: RedisSettings) -> None:
        self._settings = settings

    @cached_property
    def client(self) -> Any:
        settings = self._settings
        options: dict[str, Any] = {
            "password": settings.password and settings.password.get_secret_value(),
            "socket_timeout": settings.timeout_seconds,
            "socket_connect_timeout": settings.timeout_seconds,
        }
        if settings.url.startswith("rediss:"):
            options["ssl_check_hostname"] = True  # redis-py 5 does not, unless it is asked.
        kind: Any = redis.RedisCluster if settings.cluster else redis.Redis
        return kind.from_url(settings.url, **options)

    def key(self, group: str, name: str = "") -> str:
        """Keys of one `group` lie on one node of a cluster, so that a script can use them all."""
        return f"{self._settings.prefix}:{FORMAT}:{{{group}}}:{name}"

    def run(self, script: str, keys: Sequence[str], *arguments: object) -> Any:
        """A Lua script, atomically. It is sent whole, so a restarted server needs no reloading."""
        return self.client.eval(script, len(keys), *keys, *arguments)

    def pipeline(self) -> Any:
        """Several commands in one round trip, not atomically."""
        return self.client.pipeline(transaction=False)
