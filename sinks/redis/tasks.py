"""A durable queue of tasks, shared by any number of workers.

A task that is claimed is not removed, but put off for a lease. If its worker dies, it falls due
again. Finishing a task and adding those that follow from it is one step.
"""

from collections.abc import Iterable
from typing import NamedTuple

from msgspec import json

from sinks.redis.store import Store

REMEMBERED_SECONDS = 24 * 3600

CLAIM = """
local id = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, 1)[1]
if not id then return nil end
redis.call('ZADD', KEYS[1], ARGV[2], id)
return {id, redis.call('HGET', KEYS[2], id)}
"""

SETTLE = """
local due, work, seen = unpack(KEYS)
local finished, now, forget_before = ARGV[1], ARGV[2], ARGV[3]
if finished ~= '' and redis.call('ZREM', due, finished) == 0 then return end
redis.call('HDEL', work, finished)
redis.call('ZREMRANGEBYSCORE', seen, '-inf', forget_before)
for _, task in ipairs(cjson.decode(ARGV[4])) do
  if task[1] == finished or redis.call('ZADD', seen, 'NX', now, task[1]) == 1 then
    redis.call('HSET', work, task[1], task[2])
    redis.call('ZADD', due, task[3], task[1])
  end
end
"""


class Task(NamedTuple):
    id: str  # A task is added once a day at most, however often it is offered.
    work: str
    due: float


class TaskQueue:
    def __init__(self, store: Store, name: str) -> None:
        self._store = store
        group = f"worker:{name}"
        self._keys = [store.key(group, part) for part in ("due", "work", "seen")]
        self._position = store.key(group, "position")

    def position(self) -> str:
        """How far the event stream has been turned into tasks."""
        return (self._store.client.get(self._position) or b"0").decode()

    def advance(self, position: str) -> None:
        self._store.client.set(self._position, position)

    def claim(self, now: float, lease_seconds: float) -> Task | None:
        claimed = self._store.run(CLAIM, self._keys, now, now + lease_seconds)
        return Task(claimed[0].decode(), claimed[1].decode(), now) if claimed else None

    def add(self, tasks: Iterable[Task], now: float, finished: str = "") -> None:
        """A task that is `finished` may be among `tasks`, to be done again later."""
        arguments = finished, now, now - REMEMBERED_SECONDS, json.encode(list(tasks))
        self._store.run(SETTLE, self._keys, *arguments)
