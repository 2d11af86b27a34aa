"""Users' profiles, and the index that finds the users who care about a topic."""

from collections.abc import Callable, Sequence
from urllib.parse import quote

from msgspec import Struct, json

from sinks.redis.store import Store

SWAP = """
if (redis.call('HGET', KEYS[1], 'profile') or '') ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'profile', ARGV[2])
if ARGV[3] then redis.call('HSET', KEYS[1], 'accounts', ARGV[3]) end
return 1
"""


class Profile(Struct, kw_only=True):
    version: int = 1
    stated: dict[str, float] = {}  # Affinities from 0 to 1, by category or topic.
    learned: dict[str, float] = {}  # The same, as they stood at `updated_at`.
    followed_topics: list[str] = []
    home: int | None = None
    updated_at: float = 0
    audiences: list[str] = []  # The entries of the index that list this user.


_decode = json.Decoder(Profile).decode


def user_key(store: Store, user: str, name: str) -> str:
    return store.key(f"user:{quote(user)}", name)


def audience_key(store: Store, audience: str) -> str:
    return store.key(f"audience:{quote(audience)}", "users")


class Profiles:
    def __init__(self, store: Store) -> None:
        self._store = store

    def get(self, user: str) -> Profile | None:
        stored = self._store.reader.hget(self._key(user), "profile")
        return _decode(stored) if stored else None

    def get_many(self, users: Sequence[str]) -> dict[str, Profile]:
        pipeline = self._store.pipeline()
        for user in users:
            pipeline.hget(self._key(user), "profile")
        found = zip(users, pipeline.execute(), strict=True)
        return {user: _decode(stored) for user, stored in found if stored}

    def followed_accounts(self, user: str) -> list[str]:
        """Kept apart, as they can be thousands and a board has no need of them."""
        stored = self._store.client.hget(self._key(user), "accounts")
        return json.decode(stored or b"[]", type=list[str])

    def update(
        self, user: str, change: Callable[[Profile], Profile], accounts: list[str] | None = None
    ) -> Profile:
        """Apply `change`, again if another writer came between.

        The index gains entries before the profile does and loses them after, so a crash can only
        leave it with too many. Its readers check each profile.
        """
        also = [] if accounts is None else [json.encode(accounts)]
        while True:
            stored = self._store.client.hget(self._key(user), "profile") or b""
            old = _decode(stored) if stored else Profile()
            new = change(old)
            self._enlist(user, new.audiences)
            if self._store.run(SWAP, [self._key(user)], stored, json.encode(new), *also):
                self._delist(user, [name for name in old.audiences if name not in new.audiences])
                return new

    def erase(self, user: str) -> None:
        """Remove all that is kept about a user."""
        if profile := self.get(user):
            self._delist(user, profile.audiences)
        self._store.client.delete(self._key(user), user_key(self._store, user, "notified"))

    def audience(self, name: str, after: str, count: int) -> list[str]:
        """One page of an index entry, in the order of ids. The first page is after ""."""
        key = audience_key(self._store, name)
        users = self._store.client.zrangebylex(key, f"({after}", "+", 0, count)
        return [user.decode() for user in users]

    def _enlist(self, user: str, audiences: Sequence[str]) -> None:
        pipeline = self._store.pipeline()
        for name in audiences:
            pipeline.zadd(audience_key(self._store, name), {user: 0})
        pipeline.execute()

    def _delist(self, user: str, audiences: Sequence[str]) -> None:
        pipeline = self._store.pipeline()
        for name in audiences:
            pipeline.zrem(audience_key(self._store, name), user)
        pipeline.execute()

    def _key(self, user: str) -> str:
        return user_key(self._store, user, "profile")
