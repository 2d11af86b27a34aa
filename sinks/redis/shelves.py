"""Shelves: small collections that every process holds whole, and reads again when they change."""

import secrets
from collections.abc import Collection, Mapping

from msgspec import json

from sinks.decisions import Decision
from sinks.redis.store import Store

EDITION = b""  # The one field that is no item's id. Each change gives it a new value.
REMOVE = """
for i = 2, #ARGV do redis.call('HDEL', KEYS[1], ARGV[i]) end
redis.call('HSET', KEYS[1], '', ARGV[1])
"""


class Shelf[T]:
    def __init__(self, store: Store, name: str, kind: type[T]) -> None:
        self._store = store
        self._key = shelf_key(store, name)
        self._decoder = json.Decoder(kind)
        self._loaded: tuple[bytes | None, dict[str, T]] = (None, {})

    def load(self) -> Mapping[str, T]:
        """Every item by its id: the very same mapping, for as long as nothing has changed."""
        if self._store.client.hget(self._key, EDITION) != self._loaded[0]:
            fields = self._store.client.hgetall(self._key)
            edition = fields.pop(EDITION, None)
            items = {name.decode(): self._decoder.decode(item) for name, item in fields.items()}
            self._loaded = edition, items
        return self._loaded[1]

    def put(self, items: Mapping[str, T]) -> None:
        if items:
            fields = {name.encode(): json.encode(item) for name, item in items.items()}
            self._store.client.hset(self._key, mapping=fields | {EDITION: secrets.token_bytes(8)})

    def remove(self, ids: Collection[str]) -> None:
        if ids:
            self._store.run(REMOVE, [self._key], secrets.token_bytes(8), *ids)


def shelf_key(store: Store, name: str) -> str:
    return store.key(name, "shelf")


def decision_shelf(store: Store) -> Shelf[Decision]:
    return Shelf(store, "decisions", Decision)
