"""The second step: voices are counted by region and topic, and surges are reported."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import polars as pl

from udfs.arrays import flat, restore_array, save_array
from udfs.compiled import Array, for_kernels
from udfs.counting import rows, sketch, tally
from udfs.counting.regions import Regions
from udfs.counting.settings import CountingSettings
from udfs.counting.tally import Output, Runs, Table
from udfs.parcels import Cargo, Delivery, Parcel, by_shard, to_all
from udfs.places.tree import Places
from udfs.scoring.settings import ScoringSettings
from udfs.scoring.watch import READING, WATCHED
from udfs.shards import region_shard
from udfs.slots import Slots
from udfs.topics.languages import board_of


class Topics:
    """The topics of one shard. A topic's rows for all regions live together."""

    def __init__(
        self, shard: int, places: Places, counting: CountingSettings, scoring: ScoringSettings
    ) -> None:
        self._shard, self._shards = shard, counting.shards
        self._scoring = for_kernels(scoring)
        self._slots = Slots.empty(counting.rows)
        self._rows = np.zeros(counting.rows, rows.ROW)
        self._regions = Regions(places, counting)
        self.traced = 0
        self._salts = sketch.salts_from(counting.sketch_seeds)

    @property
    def table(self) -> Table:
        sketches = sketch.Sketches(self._regions.cells, self._salts)
        return Table(self._slots, self._rows, self._regions.records, sketches, self.traced)

    def advance(self, delivery: Delivery) -> Iterator[Parcel]:
        runs = self._runs(delivery[Cargo.VOICES])
        out = Output(
            readings=np.empty(2 * len(self._rows), READING),
            pulses=np.empty(runs.regions.size, tally.PULSE),
            touched=np.empty(len(self._rows), np.int64),
        )
        done = 0
        while done < len(runs.ticks):
            done, readings, pulses = tally.tally(self.table, runs, done, self._scoring, out)
            if readings:
                yield from self._report(_frame(out.readings[:readings]))
            yield self._pulses(_frame(out.pulses[:pulses]), runs.ticks[done - 1])

    def _runs(self, voices: pl.DataFrame) -> Runs:
        voices = voices.sort("tick", "place", "language", "source")
        offsets, topics = flat(voices["topics"])
        return Runs(
            ticks=voices["tick"].to_numpy(writable=True),
            regions=self._regions.of(voices["place"].to_numpy(), voices["language"].to_numpy()),
            posts=voices["posts"].to_numpy(writable=True),
            weight=voices["weight"].to_numpy(writable=True),
            offsets=offsets,
            topics=topics,
            weights=flat(voices["weights"])[1],
        )

    def _report(self, readings: pl.DataFrame) -> Iterator[Parcel]:
        watched = readings.filter(purpose=WATCHED)
        summons = watched.select("tick", "region", "topic", "sample_since", "sample_rate")
        yield from to_all(Cargo.SUMMONS, summons, self._shards)
        yield from by_shard(Cargo.READINGS, with_region_shard(readings, self._shards))

    def _pulses(self, changes: pl.DataFrame, tick: int) -> Parcel:
        """All topic shards see the same traffic, so each tells the region shard of its number."""
        own = with_region_shard(changes, self._shards).filter(shard=self._shard).drop("shard")
        clock = pl.DataFrame([(int(tick), 0, False)], own.schema, orient="row")
        return Parcel(Cargo.PULSES, self._shard, own.vstack(clock))

    def save(self) -> Any:
        arrays = (*self._slots, self._rows, self._regions.records, self._regions.cells)
        return [save_array(array) for array in arrays]

    def restore(self, saved: Any) -> None:
        keys, ranks, exact, records, cells = saved
        self._slots = Slots(*map(restore_array, (keys, ranks), self._slots))
        self._rows = restore_array(exact, self._rows)
        self._regions.restore(
            restore_array(records, self._regions.records), restore_array(cells, self._regions.cells)
        )


def with_region_shard(frame: pl.DataFrame, shards: int) -> pl.DataFrame:
    owners = {r: region_shard(*board_of(r), shards) for r in frame["region"].unique().to_list()}
    return frame.with_columns(shard=pl.col("region").replace_strict(owners, return_dtype=pl.Int32))


def _frame(records: Array) -> pl.DataFrame:
    return pl.DataFrame({name: records[name].copy() for name in records.dtype.names or ()})
