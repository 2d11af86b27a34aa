"""The last step: readings and witnesses become boards.

A region is visited only in a tick that brings it something or that it asked to be woken in, so
an empty stretch of time costs nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import msgspec
import polars as pl

from udfs.clock import MINUTE, end_of
from udfs.evidence.witness import Witness, witnesses_in
from udfs.parcels import Cargo, Delivery
from udfs.ranking.assessor import Assessor, Knowledge
from udfs.ranking.board import Activity, Board, Update
from udfs.ranking.editor import Editor, is_rising
from udfs.ranking.reading import Reading
from udfs.ranking.region import Region
from udfs.scoring.watch import BUSY, WATCHED
from udfs.topics.spelling import fold

_BOARDS_AN_UPDATE = 500


@dataclass
class _News:
    """What one tick brings."""

    readings: list[Reading] = field(default_factory=list)
    witnesses: list[tuple[int, Witness, list[int]]] = field(default_factory=list)
    removals: dict[int, int] = field(default_factory=dict)
    warmth: dict[int, bool] = field(default_factory=dict)
    clearances: list[str] = field(default_factory=list)


class Boards:
    """The regions of one shard."""

    def __init__(self, shard: int, assessor: Assessor, editor: Editor) -> None:
        self._shard, self.assessor, self.editor = shard, assessor, editor
        self.regions: dict[int, Region] = {}
        self._alarms: dict[int, int] = {}  # For each region that has candidates, its next tick.
        self._witnessed: dict[int, set[int]] = {}  # By region, at least the keys that it can lose.

    def advance(self, delivery: Delivery) -> Iterator[Update]:
        news = _by_tick(delivery)
        last = max(int(rows["tick"].sort()[-1]) for rows in delivery.values())
        boards: list[Board] = []
        active: dict[int, Activity] = {}
        for tick in self._ticks(sorted(news), last):
            boards += self._visit(tick, news.get(tick) or _News(), active)
            if len(boards) >= _BOARDS_AN_UPDATE:
                yield Update(self._shard, end_of(tick), boards)
                boards = []
        yield Update(self._shard, end_of(last), boards, list(active.values()))

    def _ticks(self, with_news: list[int], last: int) -> Iterator[int]:
        for tick in [*with_news, last + 1]:
            while (alarm := min(self._alarms.values(), default=tick)) < tick:
                yield alarm
            if tick <= last:
                yield tick

    def _visit(self, tick: int, news: _News, active: dict[int, Activity]) -> Iterator[Board]:
        visited = {region for region, alarm in self._alarms.items() if alarm == tick}
        for region_id in visited:
            self.regions[region_id].expire(tick)
        visited |= self._take(tick, news, active)
        for region_id in sorted(visited):
            region = self.regions[region_id]
            region.regroup(tick, self.assessor, self.editor.half_life)
            board = self.editor.board(region_id, region, tick)
            self._set_alarm(region_id, region, board, tick)
            is_empty = not (board.trends or board.rising or board.held or board.ended)
            if not is_empty or region.last_empty != board.status:
                yield board
            region.last_empty = board.status if is_empty else None

    def _take(self, tick: int, news: _News, active: dict[int, Activity]) -> set[int]:
        """Hand out a tick's news. Returns the regions that got any."""
        touched = set(news.warmth)
        for region_id, is_warm in news.warmth.items():
            self._region(region_id).is_warm = is_warm
        for reading in news.readings:
            if reading.purpose == BUSY:
                active[reading.topic] = _activity(reading)
            elif reading.purpose == WATCHED:
                self._region(reading.region).read(reading, self.editor.half_life)
                touched.add(reading.region)
        for region_id, witness, topics in news.witnesses:
            self._region(region_id).hear(witness, topics)
            self._witnessed.setdefault(region_id, set()).update(witness.removal_keys())
        for region_id, keys in self._witnessed.items() if news.removals else ():
            removals = {key: news.removals[key] for key in news.removals.keys() & keys}
            if removals and self.regions[region_id].remove(removals):
                touched.add(region_id)
        for name in news.clearances:
            touched |= self._clear(name, tick)
        return touched

    def _clear(self, name: str, tick: int) -> set[int]:
        self.assessor.clear(name, tick)
        touched, cleared = set(), fold(name)
        for region_id, region in self.regions.items():
            for story in region.stories.values():
                if story.is_held and cleared in map(fold, [story.name, *story.aliases]):
                    story.is_held, story.needs_describing, story.shown = False, True, None
                    for member in region.members()[story.number]:
                        self.assessor.pardon(member)
                    touched.add(region_id)
        return touched

    def _region(self, region_id: int) -> Region:
        return self.regions.get(region_id) or self.regions.setdefault(region_id, Region())

    def _set_alarm(self, region_id: int, region: Region, board: Board, tick: int) -> None:
        candidates = region.candidates.values()
        alarms = [c.stops_rising_at if is_rising(c, tick) else c.forgotten_at for c in candidates]
        if board.trends or board.held:
            alarms.append(tick + MINUTE - (tick + 1) % MINUTE)
        if alarms:
            self._alarms[region_id] = min(alarms)
        else:
            self._alarms.pop(region_id, None)
        if len(self._witnessed.get(region_id, ())) > 600 * len(candidates):
            self._index_witnesses(region_id)

    def _index_witnesses(self, region_id: int) -> None:
        candidates = self.regions[region_id].candidates.values()
        keys = {key for c in candidates for w in c.witnesses.values() for key in w.removal_keys()}
        self._witnessed[region_id] = keys
        if not keys:
            del self._witnessed[region_id]

    def save(self) -> Any:
        return msgspec.msgpack.encode((self.regions, self._alarms, self.assessor.knowledge))

    def restore(self, saved: Any) -> None:
        self.regions, self._alarms, self.assessor.knowledge = msgspec.msgpack.decode(
            saved, type=tuple[dict[int, Region], dict[int, int], Knowledge]
        )
        for region_id in self.regions:
            self._index_witnesses(region_id)


def _by_tick(delivery: Delivery) -> dict[int, _News]:
    """Each list comes out in a fixed order, whatever order its parcels came in."""
    news: dict[int, _News] = defaultdict(_News)
    if (rows := delivery.get(Cargo.READINGS)) is not None:
        for row in rows.sort("tick", "region", "topic").select(Reading.__struct_fields__).rows():
            news[row[0]].readings.append(Reading(*row))
    if (rows := delivery.get(Cargo.WITNESSES)) is not None:
        rows = rows.sort("tick", "region", "time", "post", "account", "posted")
        asked = rows.select("tick", "region", "answers").rows()
        for (tick, region, topics), witness in zip(asked, witnesses_in(rows), strict=True):
            news[tick].witnesses.append((region, witness, topics))
    if (rows := delivery.get(Cargo.REMOVALS)) is not None:
        for tick, keys, ats in rows.sort("at").group_by("tick").agg("key", "at").rows():
            news[tick].removals = dict(zip(keys, ats, strict=True))
    if (rows := delivery.get(Cargo.PULSES)) is not None:
        changes = rows.filter(pl.col("region") != 0).sort("tick", "region", "is_warm")
        for tick, region, is_warm in changes.rows():
            news[tick].warmth[region] = is_warm
    if (rows := delivery.get(Cargo.CLEARANCES)) is not None:
        for tick, name in rows.sort("tick", "name").rows():
            news[tick].clearances.append(name)
    return news


def _activity(reading: Reading) -> Activity:
    day, hours = reading.volumes(reading.tick)
    sparkline = list(map(round, hours))
    return Activity(reading.topic, end_of(reading.tick), sparkline[-1], round(day), sparkline)
