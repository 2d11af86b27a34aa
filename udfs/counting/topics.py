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
from udfs.shards import region_shards
from udfs.slots import Slots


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
            heard=np.zeros(len(self._rows), tally.HEARD),
        )
        done = 0
        while done < len(runs.ticks):
            done, readings, pulses = tally.tally(self.table, runs, done, self._scoring, out)
            if readings:
                yield from self._report(out.readings[:readings])
            yield self._pulses(out.pulses[:pulses], runs.ticks[done - 1])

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

    def _report(self, readings: Array) -> Iterator[Parcel]:
        asks = readings[["tick", "region", "topic", "sample_since", "sample_rate"]]
        yield from to_all(Cargo.SUMMONS, _frame(asks[readings["purpose"] == WATCHED]), self._shards)
        owners = pl.Series("shard", region_shards(readings["region"], self._shards))
        yield from by_shard(Cargo.READINGS, _frame(readings).hstack([owners]))

    def _pulses(self, changes: Array, tick: int) -> Parcel:
        """All topic shards see the same traffic, so each tells the region shard of its number."""
        own = changes[region_shards(changes["region"], self._shards) == self._shard]
        clock = np.array([(tick, 0, False)], tally.PULSE)
        return Parcel(Cargo.PULSES, self._shard, _frame(np.append(own, clock)))

    def save(self) -> Any:
        arrays = (*self._slots, self._rows, self._regions.records, self._regions.cells)
        return [save_array(array) for array in arrays]

    def restore(self, saved: Any) -> None:
        keys, ranks, exact, records, cells = saved
        self._slots = Slots(*map(restore_array, (keys, ranks), self._slots, strict=True))
        self._rows = restore_array(exact, self._rows)
        self._regions.restore(
            restore_array(records, self._regions.records), restore_array(cells, self._regions.cells)
        )


def _frame(records: Array) -> pl.DataFrame:
    return pl.DataFrame({name: records[name].copy() for name in records.dtype.names or ()})
