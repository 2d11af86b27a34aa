"""Count-Min sketches of the topics that have no row: one for each region, all in one array.

A cell holds two fading counts, in step with a row's `RECENT` and `USUAL` lanes. Fading is by
forward decay: later voices are added with more weight, and reading divides by the present weight.
Updates are conservative, raising only the cells that would otherwise fall short. An estimate is
never too low, and exceeds the truth by e N / width with a chance of at most e^-depth.
"""

import math
from typing import NamedTuple

import mmh3
import numpy as np

from udfs.clock import HOUR
from udfs.compiled import Array, Record, compiled
from udfs.counting.rows import SPANS
from udfs.instructions import prefetch

RECENT, USUAL = 1, 5
_LANDMARK_LIFE = 2 * HOUR  # A weight of e^60 leaves a float32 room for 10^12 voices.
_NEGLIGIBLE = 1e-30  # A float32 that is all but zero is far slower to work with.

SLICE = np.dtype(
    [
        ("start", np.int64),
        ("width", np.int64),
        ("landmark", np.int64),
        ("boost", np.float64, 2),  # What one voice weighs now.
        ("mass", np.float64, 2),  # All the weight that has been added.
    ]
)


class Sketches(NamedTuple):
    cells: Array
    salts: Array  # One for each row of a sketch.


def salts_from(seeds: tuple[int, ...]) -> Array:
    """Odd multipliers for multiply-shift hashing, whose keys are hashes already."""
    return np.array([mmh3.hash64("row", seed, signed=False)[0] | 1 for seed in seeds], np.uint64)


@compiled
def age(sketches: Sketches, own: Record, tick: int) -> None:
    if tick - own["landmark"] > _LANDMARK_LIFE:
        _move_landmark(sketches, own, tick)
    own["boost"][0] = math.exp((tick - own["landmark"]) / SPANS[RECENT])
    own["boost"][1] = math.exp((tick - own["landmark"]) / SPANS[USUAL])


@compiled
def expect(sketches: Sketches, own: Record, key: int) -> None:
    for row in range(len(sketches.salts)):
        prefetch(sketches.cells, _cell(sketches, own, key, row))


@compiled
def estimate(sketches: Sketches, own: Record, key: int) -> tuple[float, float]:
    """The recent and the usual count of `key`."""
    recent = usual = math.inf
    for row in range(len(sketches.salts)):
        cell = _cell(sketches, own, key, row)
        recent = min(recent, sketches.cells[cell, 0])
        usual = min(usual, sketches.cells[cell, 1])
    return recent / own["boost"][0], usual / own["boost"][1]


@compiled
def raise_to(sketches: Sketches, own: Record, key: int, recent: float, usual: float) -> None:
    recent, usual = recent * own["boost"][0], usual * own["boost"][1]
    for row in range(len(sketches.salts)):
        cell = _cell(sketches, own, key, row)
        old_recent, old_usual = sketches.cells[cell, 0], sketches.cells[cell, 1]
        sketches.cells[cell, 0] = max(old_recent, recent)
        sketches.cells[cell, 1] = max(old_usual, usual)
        own["mass"][0] += max(recent - old_recent, 0.0)
        own["mass"][1] += max(usual - old_usual, 0.0)


@compiled
def noise(sketches: Sketches, own: Record) -> tuple[float, float]:
    """What an average cell holds: about what a topic that was never seen is estimated at."""
    cells = own["width"] * len(sketches.salts)
    return own["mass"][0] / (own["boost"][0] * cells), own["mass"][1] / (own["boost"][1] * cells)


@compiled
def _cell(sketches: Sketches, own: Record, key: int, row: int) -> int:
    column = np.int64(np.uint64(key) * sketches.salts[row] >> np.uint64(40)) & (own["width"] - 1)
    return int(own["start"] + row * own["width"] + column)


@compiled
def _move_landmark(sketches: Sketches, own: Record, tick: int) -> None:
    recent = math.exp((own["landmark"] - tick) / SPANS[RECENT])
    usual = math.exp((own["landmark"] - tick) / SPANS[USUAL])
    own["landmark"] = tick
    if own["mass"][1] > 0:
        own["mass"][0] *= recent
        own["mass"][1] *= usual
        cells = sketches.cells[own["start"] : own["start"] + own["width"] * len(sketches.salts)]
        counts = cells.reshape(-1)  # In one line, many are done at a time.
        for at in range(len(counts)):
            count = counts[at] * (usual if at & 1 else recent)
            counts[at] = count if count > _NEGLIGIBLE else 0.0
