"""The last step: readings and witnesses become boards.

A region is visited only in a tick that brings it something or that it asked to be woken in, so
an empty stretch of time costs nothing.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import Any

import msgspec

from udfs.clock import MINUTE, end_of
from udfs.evidence.gallery import Removals
from udfs.evidence.sample import Sample
from udfs.parcels import Delivery
from udfs.places.tree import WORLD
from udfs.ranking.assessor import Assessor, Notes
from udfs.ranking.board import Activity, Board, Update
from udfs.ranking.editor import Editor, is_rising
from udfs.ranking.news import News, by_tick
from udfs.ranking.region import Region
from udfs.scoring.watch import BUSY, WATCHED
from udfs.topics.spelling import fold
from udfs.trust.court import Docket

_BOARDS_AN_UPDATE = 500

Changes = defaultdict[int, set[int]]  # By region, the topics that have news.


class Boards:
    """The regions of one shard."""

    def __init__(self, shard: int, assessor: Assessor, editor: Editor) -> None:
        self._shard, self.assessor, self.editor = shard, assessor, editor
        self._court, self._gallery = assessor.court, assessor.court.gallery
        self._regions: dict[int, Region] = {}
        self._alarms: dict[int, int] = {}  # For each region that has candidates, its next tick.

    def advance(self, delivery: Delivery) -> Iterator[Update]:
        if self._gallery.is_crowded:
            self._sweep()
        news = by_tick(delivery, self._gallery)
        last = max(int(rows["tick"].to_numpy().max()) for rows in delivery.values())
        boards: list[Board] = []
        for tick in self._ticks(sorted(news), last):
            boards += self._visit(tick, news.get(tick) or News())
            if len(boards) >= _BOARDS_AN_UPDATE:
                yield Update(self._shard, end_of(tick), boards)
                boards = []
        readings = (reading for tick in sorted(news) for reading in news[tick].readings)
        busy = {reading.topic: reading for reading in readings if reading.purpose == BUSY}
        active: list[Activity] = [reading.activity() for reading in busy.values()]
        yield Update(self._shard, end_of(last), boards, active)

    def _ticks(self, with_news: list[int], last: int) -> Iterator[int]:
        for tick in [*with_news, last + 1]:
            while (alarm := self._next_alarm(tick)) < tick:
                yield alarm
            if tick <= last:
                yield tick

    def _next_alarm(self, latest: int) -> int:
        return min(chain(self._alarms.values(), self._court.docket.waiting.values(), [latest]))

    def _visit(self, tick: int, news: News) -> Iterator[Board]:
        changes: Changes = defaultdict(set)
        for region_id in [region_id for region_id, alarm in self._alarms.items() if alarm == tick]:
            self._regions[region_id].expire(tick)
            changes[region_id] = set()
        self._count(news, changes)
        self._hear(tick, news, changes)
        self._judge(tick, news, changes)
        for region_id in sorted(changes):
            region = self._regions[region_id]
            region.regroup(changes[region_id], tick, self.assessor, self.editor.half_life)
            board = self.editor.board(region_id, region, tick)
            self._set_alarm(region_id, region, board, tick)
            is_empty = not (board.trends or board.rising or board.held or board.ended)
            if not is_empty or region.last_empty != board.status:
                yield board
            region.last_empty = board.status if is_empty else None
        self._court.tidy(tick)

    def _count(self, news: News, changes: Changes) -> None:
        for region_id, is_warm in news.warmth.items():
            self._region(region_id).is_warm = is_warm
            changes.setdefault(region_id, set())
        half_life = self.editor.half_life
        for reading in news.readings:
            if reading.purpose == WATCHED:
                if self._region(reading.region).read(reading, self._gallery, half_life):
                    self._court.stir(reading.topic, reading.tick)
                changes[reading.region].add(reading.topic)

    def _hear(self, tick: int, news: News, changes: Changes) -> None:
        for topic, seats in news.by_topic.items():
            self._court.hear(topic, seats, tick, (WORLD, topic) in news.by_candidate)
        for (region_id, topic), seats in news.by_candidate.items():
            region = self._regions.get(region_id)  # Every shard hears the world's witnesses.
            if region and (candidate := region.candidates.get(topic)):
                candidate.sample.hear(seats)
        if news.removals:
            self._remove(tick, news.removals, changes)

    def _remove(self, tick: int, removals: Removals, changes: Changes) -> None:
        is_touched = self._gallery.remove(removals, tick)
        affected = set(self._gallery.mentions_at(is_touched.nonzero()[0])["topic"].tolist())
        self._court.notice(is_touched, affected)
        for region_id, region in self._regions.items() if affected else ():
            for topic in affected & region.candidates.keys():
                if region.candidates[topic].sample.notice(is_touched):
                    changes[region_id].add(topic)

    def _judge(self, tick: int, news: News, changes: Changes) -> None:
        decided = self._court.sit(
            tick, self._candidates() if news.by_topic or news.removals else ()
        )
        for name in news.clearances:
            self.assessor.clear(name, tick)
            for topic in self._held_under(fold(name)):
                self._court.pardon(topic, tick)
                decided.add(topic)
        for region_id, region in self._regions.items() if decided else ():
            if topics := decided & region.candidates.keys():
                changes[region_id] |= topics

    def _candidates(self) -> set[int]:
        return set().union(*(region.candidates for region in self._regions.values()))

    def _held_under(self, stem: str) -> Iterator[int]:
        for region in self._regions.values():
            for story in region.stories.values():
                if story.is_held and stem in map(fold, [story.name, *story.aliases]):
                    yield from story.topics

    def _region(self, region_id: int) -> Region:
        return self._regions.get(region_id) or self._regions.setdefault(region_id, Region())

    def _set_alarm(self, region_id: int, region: Region, board: Board, tick: int) -> None:
        candidates = region.candidates.values()
        alarms = [c.stops_rising_at if is_rising(c, tick) else c.forgotten_at for c in candidates]
        if board.trends or board.held:
            alarms.append(tick + MINUTE - (tick + 1) % MINUTE)
        if alarms:
            self._alarms[region_id] = max(min(alarms), tick + 1)
        else:
            self._alarms.pop(region_id, None)

    def _sweep(self) -> None:
        candidates = (c for region in self._regions.values() for c in region.candidates.values())
        self._gallery.sweep(
            [case.sample.seats for case in self._court.docket.cases.values()]
            + [candidate.sample.seats for candidate in candidates]
        )

    def save(self) -> Any:
        self._sweep()
        state = (self._regions, self._alarms, self._court.docket, self.assessor.notes)
        return [self._gallery.save(), msgspec.msgpack.encode(state, enc_hook=Sample.save)]

    def restore(self, saved: Any) -> None:
        self._gallery.restore(saved[0])
        state = msgspec.msgpack.decode(
            saved[1],
            type=tuple[dict[int, Region], dict[int, int], Docket, Notes],
            dec_hook=lambda _, sample: Sample(self._gallery).restored(sample),
        )
        self._regions, self._alarms, self._court.docket, self.assessor.notes = state
