"""Boards in Redis: the job writes them, and each API process keeps a copy."""

from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import mmh3
from msgspec import json, msgpack
from msgspec.structs import replace

from sinks.redis.events import Roster, TrendEvent, events_between, roster_of
from sinks.redis.settings import RedisSettings
from sinks.redis.store import Store
from udfs.ranking.board import Activity, Board, Detail, Trend, Update

EVENTS_KEPT = 100_000
HOLDS_KEPT_SECONDS = 7 * 24 * 3600
ACTIVE_SECONDS = 15 * 60
BOARDS_PER_TRIP = 50
ACTIVITY_PER_TRIP = 1000

WRITE_BOARD = files(__package__).joinpath("write_board.lua").read_text()
WRITE_ACTIVITY = """
local times, topics = unpack(KEYS)
for i = 2, #ARGV, 3 do
  if redis.call('ZADD', times, 'GT', 'CH', ARGV[i + 1], ARGV[i]) == 1 then
    redis.call('HSET', topics, ARGV[i], ARGV[i + 2])
  end
end
for _, key in ipairs(redis.call('ZRANGEBYSCORE', times, '-inf', ARGV[1])) do
  redis.call('HDEL', topics, key)
end
redis.call('ZREMRANGEBYSCORE', times, '-inf', ARGV[1])
"""


class Stamp(NamedTuple):
    """What is known of a stored board without reading it."""

    as_of: int
    shard: int
    live: bool
    digest: int


def region_of(woeid: int, lang: str | None = None) -> str:
    """The name that a board is stored under."""
    return f"{woeid}/{lang or ''}"


class _Boards:
    def __init__(self, store: Store) -> None:
        self._store = store

    def _key(self, name: str) -> str:
        return self._store.key("boards", name)


class BoardWriter(_Boards):
    def __init__(self, settings: RedisSettings) -> None:
        super().__init__(Store(settings))

    def write(self, update: Update, live: bool) -> None:
        """Store an update. An archive (not `live`) is not aged on read, and makes no events.

        Each board is replaced whole, with its events, and only by one that is no older. So writing
        an update twice, or after a later one, changes nothing. Errors are raised.
        """
        for start in range(0, len(update.boards), BOARDS_PER_TRIP):
            self._write_boards(update.boards[start : start + BOARDS_PER_TRIP], update.shard, live)
        for start in range(0, len(update.active), ACTIVITY_PER_TRIP):
            self._write_activity(update.active[start : start + ACTIVITY_PER_TRIP], update.as_of)
        self._store.client.zadd(self._key("shards"), {update.shard: update.as_of}, gt=True)

    def as_of(self, shard: int) -> int | None:
        """How far Redis has this shard. Less than was last written means that boards were lost."""
        score = self._store.client.zscore(self._key("shards"), shard)
        return None if score is None else int(score)

    def _write_boards(self, boards: Sequence[Board], shard: int, live: bool) -> None:
        regions = [region_of(board.woeid, board.lang) for board in boards]
        stored = self._store.client.hmget(self._key("rosters"), regions)
        rosters = {
            region: msgpack.decode(roster, type=Roster) if roster else {}
            for region, roster in zip(regions, stored, strict=True)
        }
        names = ("stamps", "boards", "rosters", "details", "holds", "events")
        keys = [self._key(name) for name in names]
        pipeline = self._store.pipeline()
        for region, board in zip(regions, boards, strict=True):
            before, rosters[region] = rosters[region], roster_of(board)
            arguments = _arguments(board, shard, live, before, rosters[region])
            pipeline.execute_command("EVAL", WRITE_BOARD, len(keys), *keys, *arguments)
        pipeline.execute()

    def _write_activity(self, topics: Sequence[Activity], as_of: int) -> None:
        parts = [part for t in topics for part in (t.key, t.as_of, msgpack.encode(t))]
        keys = [self._key("active-times"), self._key("active")]
        self._store.run(WRITE_ACTIVITY, keys, as_of - ACTIVE_SECONDS, *parts)


class BoardReader(_Boards):
    def shards(self) -> dict[int, int]:
        """The time up to which each shard has spoken."""
        scores = self._store.client.zrange(self._key("shards"), 0, -1, withscores=True)
        return {int(shard): int(as_of) for shard, as_of in scores}

    def stamps(self) -> dict[str, Stamp]:
        stamps = {}
        for region, stamp in self._store.client.hgetall(self._key("stamps")).items():
            as_of, shard, live, digest = map(int, stamp.split())
            stamps[region.decode()] = Stamp(as_of, shard, bool(live), digest)
        return stamps

    def packed_boards(self, regions: Sequence[str]) -> dict[str, bytes]:
        """Boards as msgpack, without details: most are replaced before anyone asks for them."""
        packed = self._store.client.hmget(self._key("boards"), regions) if regions else []
        return {region: board for region, board in zip(regions, packed, strict=True) if board}

    def detail(self, region: str, trend_id: str) -> Detail | None:
        packed = self._store.client.hget(self._key("details"), _detail_field(region, trend_id))
        return msgpack.decode(packed, type=Detail) if packed else None

    def activity(self, as_of: int) -> dict[int, Activity]:
        """The topics that are busy in the world, by key."""
        stored = self._store.client.hvals(self._key("active"))
        topics = (msgpack.decode(topic, type=Activity) for topic in stored)
        return {topic.key: topic for topic in topics if topic.as_of > as_of - ACTIVE_SECONDS}

    def holds(self) -> list[tuple[int, str]]:
        """The start and the name of each hold of the last week."""
        holds = self._store.client.zrange(self._key("holds"), 0, -1)
        return [json.decode(hold, type=tuple[int, str]) for hold in holds]

    def events(self, after: str, count: int) -> list[tuple[str, TrendEvent]]:
        """The events that follow the position `after`, each with its own. "0" is the start."""
        entries = self._store.client.xrange(self._key("events"), f"({after}", count=count)
        return [
            (position.decode(), json.decode(fields[b"event"], type=TrendEvent))
            for position, fields in entries
        ]


def _arguments(board: Board, shard: int, live: bool, before: Roster, after: Roster) -> list[bytes]:
    """What write_board.lua takes: its instructions, the board, the roster, then each detail."""
    region = region_of(board.woeid, board.lang)
    bare = replace(board, trends=_bare(board.trends), held=_bare(board.held), ended=[])
    packed = msgpack.encode(bare)
    detailed = [trend for trend in (*board.trends, *board.held) if trend.detail]
    events = events_between(before, after, board) if live else ()
    instructions = {
        "region": region,
        "as_of": board.as_of,
        "stamp": f"{board.as_of} {shard} {live:d} {mmh3.hash(packed)}",
        "gone": [_detail_field(region, trend_id) for trend_id in before.keys() - after.keys()],
        "detailed": [_detail_field(region, trend.id) for trend in detailed],
        "holds": [_json((trend.started_at, trend.name)) for trend in board.held],
        "forget_holds_before": board.as_of - HOLDS_KEPT_SECONDS,
        "events": [_json(event) for event in events],
        "events_kept": EVENTS_KEPT,
    }
    details = (msgpack.encode(trend.detail) for trend in detailed)
    return [msgpack.encode(instructions), packed, msgpack.encode(after), *details]


def _bare(trends: list[Trend]) -> list[Trend]:
    return [replace(trend, detail=None) if trend.detail else trend for trend in trends]


def _detail_field(region: str, trend_id: str) -> str:
    return f"{region} {trend_id}"


def _json(value: object) -> str:
    return json.encode(value).decode()  # Lua's msgpack reads strings, but not bytes.
