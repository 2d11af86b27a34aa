"""A reading: one topic's numbers in one region, at one tick."""

from array import array
from collections.abc import Sequence
from itertools import accumulate, pairwise

import polars as pl
from msgspec import Struct

from udfs.clock import HOUR, MINUTE, end_of
from udfs.ranking.board import Activity


class Reading(Struct, array_like=True, gc=False):
    """The fields are described at `udfs.scoring.watch.READING`."""

    tick: int
    region: int
    topic: int
    purpose: int
    surprise: float
    strength: float
    until: int
    horizon: int
    voices: float
    posts: float
    floor: float
    normal_share: float
    habit_days: int
    region_pace: float
    packed_minutes: bytes
    packed_hours: bytes

    @classmethod
    def all_in(cls, rows: pl.DataFrame) -> list[Reading]:
        numbers = (rows[name].to_list() for name in cls.__struct_fields__[:-2])
        rings = (rows[name].to_numpy() for name in ("minutes", "hours"))
        packed = (ring.view(f"V{ring.itemsize * ring.shape[1]}").ravel().tolist() for ring in rings)
        return list(map(cls, *numbers, *packed, strict=True))

    @property
    def minutes(self) -> Sequence[float]:
        return array("f", self.packed_minutes)

    @property
    def hours(self) -> Sequence[float]:
        return array("f", self.packed_hours)

    def activity(self) -> Activity:
        day, hours = self.volumes(self.tick)
        sparkline = list(map(round, hours))
        return Activity(self.topic, end_of(self.tick), sparkline[-1], round(day), sparkline)

    @property
    def share(self) -> float:
        return self.voices / max(self.posts, 1e-3)

    @property
    def ratio(self) -> float:
        return self.share / self.normal_share

    def volume_1h(self, tick: int) -> float:
        return sum(self.minutes[: max(60 - (tick // MINUTE - self.tick // MINUTE), 0)])

    def volumes(self, tick: int) -> tuple[float, list[float]]:
        """Posts in the 24 hours to `tick`, and in each of the last five, oldest first."""
        hourly = self.hours
        totals = [0.0, *accumulate(hourly)]
        skipped, into_hour = tick // HOUR - self.tick // HOUR, (tick % HOUR + 1) / HOUR

        def in_last(hours: int) -> float:
            if hours < skipped:
                return 0.0
            return totals[hours - skipped] + hourly[hours - skipped] * (1 - into_hour)

        # Only the last hour is known to the minute. Earlier ones cut clock hours in proportion.
        last_hour = self.volume_1h(tick)
        reaches = [0.0, last_hour, *(max(in_last(hours), last_hour) for hours in (2, 3, 4, 5))]
        return max(in_last(24), reaches[-1]), [b - a for a, b in pairwise(reaches)][::-1]
