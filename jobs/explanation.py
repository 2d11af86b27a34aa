"""Follows one topic through the job's steps, and says why it was or was not listed."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, cast

import polars as pl

from jobs.dataflow import BOARDS, TOPICS, JobSettings
from jobs.direct import Engine
from udfs.counting.topics import Topics
from udfs.parcels import Cargo, Parcel
from udfs.ranking import admission
from udfs.ranking.board import Board
from udfs.ranking.boards import Boards
from udfs.ranking.candidate import Candidate
from udfs.ranking.editor import Editor
from udfs.ranking.reading import Reading
from udfs.ranking.region import Region
from udfs.scoring.watch import BUSY
from udfs.shards import region_shard
from udfs.topics.extract import topics_of
from udfs.topics.spelling import key_of
from udfs.topics.vocabulary import commonness

_WORDING = dict.fromkeys(["text", "topics", "lang"], pl.String)


class Standing(NamedTuple):
    outcome: str  # One word.
    why: str
    trust: float | None = None  # The mean weight of the accounts sampled.
    score: float | None = None


class Moment(NamedTuple):
    reading: Reading
    standing: Standing


@dataclass
class _Watcher(Editor):
    """An editor that also notes where one topic stood on each board of one region."""

    woeid: int
    topic: int
    standings: dict[int, Standing] = field(default_factory=dict)
    warm_from: int | None = None

    def board(self, region_id: int, region: Region, tick: int) -> Board:
        board = super().board(region_id, region, tick)
        if region_id == self.woeid:
            self.warm_from = self.warm_from or (tick if region.is_warm else None)
            if candidate := region.candidates.get(self.topic):
                weights = candidate.sample.fact("weight").tolist()
                trust = sum(weights) / len(weights) if weights else None
                self.standings[tick] = self._standing(region, candidate, tick)._replace(trust=trust)
        return board

    def _standing(self, region: Region, candidate: Candidate, tick: int) -> Standing:
        story = region.stories.get(candidate.story)
        if candidate.is_held and (suspicion := self.assessor.suspicion(candidate)):
            return Standing("held", "; ".join(suspicion.reasons))
        if story and story.shown:
            part = "as" if story.lead == self.topic else "under"
            return Standing("listed", f"{part} {story.name}", score=story.shown.score)
        bar = admission.bar_to_joining(candidate, self.assessor) or admission.bar_to_leading(
            candidate, region.candidates, tick, self.assessor
        )
        outcome = "surging" if candidate.reading.until else "rising"
        return Standing(outcome, bar or "its story is below a fixed floor, or off the board's end")


def explain(
    name: str, woeid: int, batches: Iterable[pl.DataFrame], settings: JobSettings
) -> list[Moment]:
    """One moment for each tick in which the topic was posted about in the region."""
    engine, topic = Engine(settings), key_of(name)
    for step in engine.steps[TOPICS.name]:
        cast(Topics, step).traced = topic
    shard = region_shard(woeid, None, settings.counting.shards)
    boards = cast(Boards, engine.steps[BOARDS.name][shard])
    boards.editor = watcher = _Watcher(
        settings.tree, settings.ranking, boards.assessor, woeid, topic
    )
    sent = (item for records in batches for item in engine.advance(records))
    parcels = (item for item in sent if isinstance(item, Parcel) and item.cargo == Cargo.READINGS)
    own = (p.rows.filter(pl.col("purpose") != BUSY, region=woeid, topic=topic) for p in parcels)
    readings = [reading for rows in own for reading in Reading.all_in(rows)]
    return [
        Moment(r, watcher.standings.get(r.tick) or _calm(r, watcher.warm_from, settings))
        for r in readings
    ]


def rarest_part(name: str) -> str | None:
    """The topic that tells most of a name which is not one itself, such as "Bank of England"."""
    post = pl.DataFrame([(name, None, None)], _WORDING, orient="row")
    parts = topics_of(post)[0]
    if key_of(name) in map(key_of, parts):
        return None
    return min(parts, key=lambda part: commonness(part, None), default=None)


def _calm(reading: Reading, warm_from: int | None, settings: JobSettings) -> Standing:
    if warm_from is None or reading.tick < warm_from:
        return Standing("warming", "the region has too little history to know what is normal")
    if reading.share < settings.scoring.min_ratio * reading.normal_share:
        return Standing("calm", "its share of posts is about normal")
    if reading.voices < reading.floor:
        return Standing("calm", "fewer accounts than the region's floor")
    return Standing("calm", "chance, or the topic's usual swings, would explain the rise")
