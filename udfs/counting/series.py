"""The job's scorer on one series of counts, for a topic whose region has steady traffic."""

import numpy as np

from udfs.clock import SECONDS_PER_TICK, WEEK
from udfs.compiled import Array, for_kernels
from udfs.counting import rows
from udfs.scoring import surge, watch
from udfs.scoring.settings import ScoringSettings

_USUAL_SHARE = 0.01  # The series does not say how large its region is.


def surprise(counts: Array, period_seconds: int, settings: ScoringSettings) -> Array:
    """For each count, how surprising the topic then is, where 1 would list it.

    It is zero unless that is the highest yet in the present surge: a surge is news only once.
    """
    row, traffic = np.zeros(2, rows.ROW)
    reading, tuned = np.zeros(1, watch.READING)[0], for_kernels(settings)
    posts = max(round(counts[: len(counts) // 10 + 1].mean() / _USUAL_SHARE), 1)
    for record in (row, traffic):
        rows.reset(record, 0, 0, WEEK)
    found, highest = np.zeros(len(counts)), 0.0
    for at, count in enumerate(counts):
        tick = WEEK + at * period_seconds // SECONDS_PER_TICK
        rows.age(traffic, tick)
        rows.add(traffic, float(posts), posts)
        watch.settle(row, traffic, tick, tuned)
        highest *= bool(row["surge_until"])
        rows.add(row, float(count), int(count))
        if surge.is_warm(traffic) and watch.watch(row, traffic, tuned, reading):
            found[at] = reading["surprise"] if reading["surprise"] > highest else 0
            highest = max(highest, found[at])
    return found
