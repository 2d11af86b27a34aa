"""Limits that hold across processes: notifications for each user, and calls in an hour."""

from collections.abc import Sequence

from msgspec import json

from sinks.redis.profiles import user_key
from sinks.redis.store import Store

DAY_SECONDS = 24 * 3600

# Each notification of the last day is JSON: its sender, the story's telling names, all its names.
CLAIM = """
local function meet(these, those)
  for _, this in ipairs(these) do
    for _, that in ipairs(those) do
      if this == that then return true end
    end
  end
end

local claim, now, day, most = ARGV[1], tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4])
redis.call('ZREMRANGEBYSCORE', KEYS[1], '-inf', now - day)
local new, sent = cjson.decode(claim), redis.call('ZRANGE', KEYS[1], 0, -1)
local refused = #sent >= most
for _, entry in ipairs(sent) do
  local old = cjson.decode(entry)
  if old[1] == new[1] then return 1 end
  refused = refused or meet(old[2], new[3]) or meet(old[3], new[2])
end
if refused then return 0 end
redis.call('ZADD', KEYS[1], now, claim)
redis.call('EXPIRE', KEYS[1], day)
return 1
"""

Story = tuple[frozenset[str], frozenset[str]]


def claim_notifications(
    store: Store, users: Sequence[str], sender: str, story: Story, most: int, now: float
) -> list[str]:
    """Those who have not heard of this story in the last day, nor of `most` others.

    A `sender` that asks again, after a crash, is given the same users.
    """
    claim, pipeline = json.encode([sender, *story]), store.pipeline()
    for user in users:
        key = user_key(store, user, "notified")
        pipeline.execute_command("EVAL", CLAIM, 1, key, claim, now, DAY_SECONDS, most)
    return [user for user, granted in zip(users, pipeline.execute(), strict=True) if granted]


def claim_call(store: Store, most_an_hour: int, now: float) -> bool:
    key = store.key("calls", str(int(now // 3600)))
    calls, _ = store.pipeline().incr(key).expire(key, 2 * 3600).execute()
    return bool(calls <= most_an_hour)
