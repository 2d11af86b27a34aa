-- Replaces one region's board, with its details, holds and events, unless a later one is stored.
local stamps, boards, rosters, details, holds, events = unpack(KEYS)
local write = cmsgpack.unpack(ARGV[1])

local stamp = redis.call('HGET', stamps, write.region)
local stored = stamp and tonumber(string.match(stamp, '^%S+')) or -math.huge
if write.as_of < stored then
  return 0
end

redis.call('HSET', stamps, write.region, write.stamp)
redis.call('HSET', boards, write.region, ARGV[2])
redis.call('HSET', rosters, write.region, ARGV[3])
for _, field in ipairs(write.gone) do
  redis.call('HDEL', details, field)
end
for i, field in ipairs(write.detailed) do
  redis.call('HSET', details, field, ARGV[3 + i])
end
for _, hold in ipairs(write.holds) do
  redis.call('ZADD', holds, write.as_of, hold)
end
redis.call('ZREMRANGEBYSCORE', holds, '-inf', write.forget_holds_before)

-- The same board again may bring details that were lost, but it is not news.
if write.stamp ~= stamp then
  for _, event in ipairs(write.events) do
    redis.call('XADD', events, 'MAXLEN', '~', write.events_kept, '*', 'event', event)
  end
end
return 1
