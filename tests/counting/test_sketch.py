"""The sketch against exact counts."""

import math
from collections import Counter

import numpy as np
import pytest

from udfs.clock import DAY, HOUR
from udfs.counting import sketch
from udfs.counting.rows import SPANS
from udfs.slots import keys_of

WIDTH, SEEDS = 256, (1, 2, 3)


class Sketch:
    def __init__(self):
        cells = np.zeros((WIDTH * len(SEEDS), 2), np.float32)
        self.all, self.own = (
            sketch.Sketches(cells, sketch.salts_from(SEEDS)),
            np.zeros(1, sketch.SLICE)[0],
        )
        self.own["width"] = WIDTH

    def add(self, tick, key, weight):
        sketch.age(self.all, self.own, tick)
        recent, usual = self.estimate(key)
        sketch.raise_to(self.all, self.own, key, recent + weight, usual + weight)

    def estimate(self, key):
        return sketch.estimate(self.all, self.own, key)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("ticks", [1, HOUR, 30 * DAY])
def test_an_estimate_is_never_low_and_seldom_beyond_its_bound(seed, ticks):
    rng, counted, exact = np.random.default_rng(seed), Sketch(), (Counter(), Counter())
    keys = keys_of(b"%d" % rank for rank in rng.zipf(1.2, 8000)).tolist()
    times = np.sort(rng.integers(ticks, size=len(keys))).tolist()
    for tick, key, weight in zip(times, keys, rng.uniform(0.1, 1, len(keys)), strict=True):
        counted.add(tick, key, weight)
        for counts, lane in zip(exact, (sketch.RECENT, sketch.USUAL), strict=True):
            counts[key] += weight * math.exp((tick - times[-1]) / SPANS[lane])
    assert len(exact[0]) > 5 * WIDTH
    for n, counts in enumerate(exact):
        errors = np.array([counted.estimate(key)[n] - count for key, count in counts.items()])
        assert errors.min() > -1e-4 * max(counts.values())
        assert np.mean(errors > math.e * counts.total() / WIDTH) <= math.exp(-len(SEEDS))


def test_years_of_silence_overflow_nothing():
    counted = Sketch()
    counted.add(0, 7, 1e6)
    counted.add(3000 * DAY, 7, 0.25)
    assert counted.estimate(7) == pytest.approx((0.25, 0.25))
