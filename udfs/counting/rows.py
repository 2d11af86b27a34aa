"""An exact row: the counts of one topic in one region. A region's whole traffic is a row too.

Voices are counted in lanes, each of which forgets at its own pace: a voice weighs 1 when it is
heard, and 1/e a lane's span later. A row is aged only when it is touched, so time costs nothing.
"""

import numpy as np

from udfs.clock import DAY, HOUR, MINUTE, WEEK
from udfs.compiled import Array, Record, compiled
from udfs.instructions import prefetch

SPANS = (MINUTE // 2, 2 * MINUTE, 10 * MINUTE, HOUR, 4 * HOUR, DAY, WEEK)
LANES = len(SPANS)
HORIZONS = 5  # The first five lanes are tested for a surge. The others only serve as baselines.
MINUTES = 60
HOURS = 7 * 24 + 1

ROW = np.dtype(
    [
        ("topic", np.int64),
        ("region", np.int32),  # Its position among the shard's regions.
        ("tick", np.int32),
        ("voices", np.float32, LANES),
        ("unrest", np.float32, HORIZONS),  # How far it strays in calm times; 1 is pure chance.
        ("noticed", np.int32),  # The tick from which its counts are exact.
        ("prior_share", np.float32),  # The sketch's estimate of its share of posts before then.
        ("surge_until", np.int32),  # Zero while it is not surging.
        ("surge_began", np.int32),
        ("surge_horizon", np.int32),
        ("normal_share", np.float32),  # The baseline, set aside when the surge began.
        ("summoned", np.int32),  # When its posts were last asked for.
        ("reported", np.int32),  # When it was last reported as busy.
        ("minutes", np.uint32, MINUTES),  # Posts, in two rings.
        ("hours", np.uint32, HOURS),
    ],
    align=True,
)

_TABLED_TICKS = 512
_FADES = np.exp(-np.arange(_TABLED_TICKS)[:, None] / np.array(SPANS)).astype(np.float32)


@compiled
def reset(row: Record, topic: int, region: int, tick: int) -> None:
    row["topic"], row["region"] = topic, region
    row["tick"] = row["noticed"] = tick
    row["prior_share"] = row["surge_until"] = row["summoned"] = row["reported"] = 0
    for lane in range(LANES):
        row["voices"][lane] = 0
    for horizon in range(HORIZONS):
        row["unrest"][horizon] = 1
    for minute in range(MINUTES):
        row["minutes"][minute] = 0
    for hour in range(HOURS):
        row["hours"][hour] = 0


@compiled
def expect(rows: Array, slot: int, tick: int) -> None:
    """Say that a row will soon be added to, so that those parts of it are in the cache by then."""
    prefetch(rows, slot)
    prefetch(rows[slot]["unrest"], HORIZONS - 1)
    prefetch(rows[slot]["minutes"], 0)
    prefetch(rows[slot]["minutes"], tick // MINUTE % MINUTES)
    prefetch(rows[slot]["hours"], tick // HOUR % HOURS)


@compiled
def age(row: Record, tick: int) -> None:
    then = row["tick"]
    for lane in range(LANES):
        row["voices"][lane] *= fade(tick - then, lane)
    for minute in range(max(then // MINUTE, tick // MINUTE - MINUTES), tick // MINUTE):
        row["minutes"][(minute + 1) % MINUTES] = 0
    for hour in range(max(then // HOUR, tick // HOUR - HOURS), tick // HOUR):
        row["hours"][(hour + 1) % HOURS] = 0
    row["tick"] = tick


@compiled
def add(row: Record, voices: float, posts: int) -> None:
    for lane in range(LANES):
        row["voices"][lane] += np.float32(voices)
    row["minutes"][row["tick"] // MINUTE % MINUTES] += posts
    row["hours"][row["tick"] // HOUR % HOURS] += posts


@compiled
def fade(ticks: int, lane: int) -> float:
    return float(_FADES[ticks, lane] if ticks < _TABLED_TICKS else np.exp(-ticks / SPANS[lane]))


@compiled
def posts_in_minute(row: Record, traffic: Record, ago: int) -> float:
    minute = row["tick"] // MINUTE - ago
    unseen = min(max(row["noticed"] / MINUTE - minute, 0.0), 1.0) * row["prior_share"]
    return float(row["minutes"][minute % MINUTES] + unseen * traffic["minutes"][minute % MINUTES])


@compiled
def posts_in_hour(row: Record, traffic: Record, ago: int) -> float:
    hour = row["tick"] // HOUR - ago
    start, end = max(hour * HOUR, traffic["noticed"]), min((hour + 1) * HOUR, row["tick"] + 1)
    unseen = min(max((row["noticed"] - start) / max(end - start, 1), 0.0), 1.0) * row["prior_share"]
    return float(row["hours"][hour % HOURS] + unseen * traffic["hours"][hour % HOURS])
