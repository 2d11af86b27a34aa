"""What advertisers have spent, and the auction that spends it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import json

from sinks.redis.shelves import shelf_key
from sinks.redis.store import Store

# The winner is chosen and charged in one step, so no two requests can spend the same money.
AUCTION = """
local reserve, offers = tonumber(ARGV[1]), cjson.decode(ARGV[2])
local winner, highest, able = nil, 0, {}
for i, offer in ipairs(offers) do
  local id, _, max_price, budget = unpack(offer)
  local left = budget - tonumber(redis.call('HGET', KEYS[1], id) or 0)
  local stands = redis.call('HEXISTS', KEYS[2], id) == 1  -- It may just have been withdrawn.
  able[i] = stands and math.min(max_price, left) or 0
  if able[i] >= reserve and able[i] > highest then winner, highest = offer, able[i] end
end
if not winner then return nil end
local price = reserve
for i, offer in ipairs(offers) do
  if offer[2] ~= winner[2] then price = math.max(price, able[i]) end
end
redis.call('HINCRBY', KEYS[1], winner[1], string.format('%d', price))
return winner[1]
"""


class Offer(NamedTuple):
    id: str
    advertiser: str
    max_price: int
    budget: int


class Budgets:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._key = store.key("bids", "spent")
        self._bids = shelf_key(store, "bids")

    def auction(self, offers: Sequence[Offer], reserve: int) -> str | None:
        """The winner's id. It pays the best that another advertiser could, or the reserve."""
        winner = self._store.run(AUCTION, [self._key, self._bids], reserve, json.encode(offers))
        return winner.decode() if winner else None

    def spent(self) -> dict[str, int]:
        amounts = self._store.client.hgetall(self._key)
        return {bid.decode(): int(amount) for bid, amount in amounts.items()}
