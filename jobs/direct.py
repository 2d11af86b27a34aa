"""The job's steps run in this process, with no Flink. The boards are the same."""

from collections.abc import Iterable, Iterator
from typing import Any

import polars as pl

from jobs.allocation import tune_for_batches
from jobs.dataflow import STAGES, JobSettings
from udfs.intake import intake
from udfs.parcels import Parcel, deliver
from udfs.ranking.board import Board, Update
from udfs.ranking.merge import boards_in_order


class Engine:
    def __init__(self, settings: JobSettings) -> None:
        tune_for_batches()
        self._settings = settings
        shards = range(settings.counting.shards)
        self.steps = {stage.name: [stage.make(s, settings) for s in shards] for stage in STAGES}

    def advance(self, records: pl.DataFrame) -> list[Parcel | Update]:
        """All that the steps send. `records` are whole ticks, all later than any before."""
        sent: list[Any] = list(
            intake(records, self._settings.trust, self._settings.counting.shards)
        )
        for stage in STAGES:
            taken = [
                item for item in sent if isinstance(item, Parcel) and item.cargo in stage.takes
            ]
            for shard, step in enumerate(self.steps[stage.name]):
                if delivery := deliver(parcel for parcel in taken if parcel.shard == shard):
                    sent += step.advance(delivery)
        return sent

    def updates(self, records: pl.DataFrame) -> list[Update]:
        return [item for item in self.advance(records) if isinstance(item, Update)]


def boards(batches: Iterable[pl.DataFrame], settings: JobSettings) -> Iterator[Board]:
    """Every board, in order of time. `batches` are in time order, and split no tick."""
    engine = Engine(settings)
    updates = (update for records in batches for update in engine.updates(records))
    return boards_in_order(updates, settings.counting.shards)
