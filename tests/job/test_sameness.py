"""The same posts give the same boards, however they are cut up and whatever runs the steps."""

import random
from dataclasses import replace

import polars as pl
import pytest

from jobs import direct
from jobs.dataflow import STAGES, JobSettings
from jobs.reading.order import in_time_order
from jobs.simulator.stream import Plan, Simulation
from udfs.counting.settings import CountingSettings
from udfs.inbox import Inbox
from udfs.intake import OWN_TICK, intake
from udfs.parcels import Parcel
from udfs.ranking.merge import boards_in_order

# So small that rows are evicted, sketches used and old posts dropped.
CRAMPED = CountingSettings(shards=2, rows=2048, sketch_width=2048, recent_posts=500, voices=2**14)
SETTINGS = replace(JobSettings.load(), counting=CRAMPED)


@pytest.fixture(scope="module")
def records():
    return pl.concat(Simulation(Plan(rate=5, seconds=1500, surges=6, campaigns=3, seed=1)).frames())


@pytest.fixture(scope="module")
def expected(records):
    boards = list(direct.boards([records], SETTINGS))
    assert any(board.trends for board in boards)
    assert any(board.held for board in boards)
    return boards


@pytest.mark.parametrize("frame_rows", [1, 700])
def test_batches_of_any_size(records, expected, frame_rows):
    assert list(direct.boards(in_time_order([records], frame_rows), SETTINGS)) == expected


def test_posts_in_any_order(records, expected):
    assert (
        list(direct.boards([records.sample(fraction=1, shuffle=True, seed=0)], SETTINGS))
        == expected
    )


def test_a_minute_of_posts_and_deletes_that_is_delivered_again(records, expected):
    ticked = records.with_columns(OWN_TICK)
    tick = ticked["tick"][0] + 120
    again = ticked.filter(pl.col("tick").is_between(tick - 6, tick))
    twice = ticked.vstack(again.with_columns(tick=pl.lit(tick, pl.Int32)))
    assert list(direct.boards([twice], SETTINGS)) == expected


class Crashing:
    """A shard that is now and then rebuilt from its snapshot and journal."""

    def __init__(self, stage, shard, chance):
        self._fresh = lambda: Inbox(shard, stage.make(shard, SETTINGS))
        self._inbox, self._chance, self._snapshot, self._journal = self._fresh(), chance, None, []

    def work(self, parcels, until):
        self._chance.shuffle(parcels)
        self._journal += [self._inbox.admit(parcel) for parcel in parcels]
        if self._chance.random() < 0.4:
            done, self._inbox = self._inbox.done, self._fresh()
            self._inbox.restore(self._snapshot, self._journal, done)
        sent = list(self._inbox.work(until))
        if self._chance.random() < 0.4:
            self._snapshot, self._journal = self._inbox.save(), []
        return sent


def test_crashes_and_parcels_in_any_order(records, expected):
    chance, shards, updates = random.Random(0), range(CRAMPED.shards), []
    steps = {(stage, shard): Crashing(stage, shard, chance) for stage in STAGES for shard in shards}
    for batch in in_time_order([records], 800):
        parcels = list(intake(batch, SETTINGS.trust, CRAMPED.shards))
        for stage in STAGES:
            taken = [parcel for parcel in parcels if parcel.cargo in stage.takes]
            for shard in shards:
                own = [parcel for parcel in taken if parcel.shard == shard]
                for sent in steps[stage, shard].work(own, batch["time"][-1] // 10_000):
                    (parcels if isinstance(sent, Parcel) else updates).append(sent)
    assert list(boards_in_order(updates, CRAMPED.shards)) == expected
