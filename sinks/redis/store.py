"""The connection to Redis, and the names of keys."""

import threading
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
        self._thread = threading.local()

    @cached_property
    def client(self) -> Any:
        return self._connect(redis.RedisCluster if self._settings.cluster else redis.Redis)

    @property
    def reader(self) -> Any:
        """For a read in every request: this thread's own connection, which saves the pool's checks.

        It finds that the server has closed it only by use, and then reads again.
        """
        if self._settings.cluster:
            return self.client
        if not hasattr(self._thread, "client"):
            self._thread.client = self._connect(
                redis.Redis, single_connection_client=True, retry_on_error=[redis.ConnectionError]
            )
        return self._thread.client

    def key(self, group: str, name: str = "") -> str:
        """Keys of one `group` lie on one node of a cluster, so that a script can use them all."""
        return f"{self._settings.prefix}:{FORMAT}:{{{group}}}:{name}"

    def run(self, script: str, keys: Sequence[str], *arguments: object) -> Any:
        """A Lua script, atomically. It is sent whole, so a restarted server needs no reloading."""
        return self.client.eval(script, len(keys), *keys, *arguments)

    def pipeline(self) -> Any:
        """Several commands in one round trip, not atomically."""
        return self.client.pipeline(transaction=False)

    def _connect(self, kind: Any, **options: object) -> Any:
        settings = self._settings
        return kind.from_url(
            settings.url,
            password=settings.password and settings.password.get_secret_value(),
            socket_timeout=settings.timeout_seconds,
            socket_connect_timeout=settings.timeout_seconds,
            **options,
        )
