"""The stream that every scenario plays, and what an undisturbed replay of it gives."""

from functools import cached_property

import polars as pl

from jobs import direct
from jobs.dataflow import JobSettings
from jobs.simulator.stream import Plan, Simulation
from sinks.history.rows import rows_of
from sinks.redis.boards import region_of

PLAN = Plan(rate=4, seconds=2400, surges=8, campaigns=2, seed=3)


class Story:
    def __init__(self):
        self.records = pl.concat(Simulation(PLAN).frames()).filter(pl.col("time") < 1000 * PLAN.end)

    def minutes(self, first, last):
        start, end = (1000 * (PLAN.start + 60 * minute) for minute in (first, last))
        return self.records.filter(pl.col("time").is_between(start, end, "left"))

    @cached_property
    def outcome(self):
        outcome = Outcome(self.records, JobSettings.load())
        assert sum(episode.left_trending_at is None for episode in outcome.episodes) >= 2
        assert sum(episode.left_trending_at is not None for episode in outcome.episodes) >= 2
        return outcome


class Outcome:
    def __init__(self, records, settings):
        self.boards, self.details, self.snapshots = {}, {}, []
        episodes = {}
        for board in direct.boards([records], settings):
            region = region_of(board.woeid, board.lang)
            before = self.boards.get(region)
            rows = rows_of(board, [trend.id for trend in before.trends] if before else [])
            self.snapshots += rows.snapshots
            episodes |= {(e.trended_at, e.woeid, e.lang, e.episode_id): e for e in rows.episodes}
            for trend in board.trends + board.held:
                if trend.detail:
                    self.details[region, trend.id], trend.detail = trend.detail, None
            self.boards[region], board.ended = board, []
        self.episodes = [episodes[key] for key in sorted(episodes)]
        self.details = {
            (region, trend.id): self.details.get((region, trend.id))
            for region, board in self.boards.items()
            for trend in board.trends + board.held
        }
