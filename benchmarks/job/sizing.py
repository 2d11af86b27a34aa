"""Slots for each rate: a projection from what a post costs the Python workers of a cluster.

The steps' own time would promise too much: a worker also passes batches and keeps state.
"""

import math

from benchmarks.printing import table

MOST_UNEVEN = 1.5  # The busiest subtask, to an even share.
_BUSY = 0.5  # Of a core, which leaves the rest for catching up.
_RATES = (6_000, 15_000, 30_000, 75_000, 150_000)  # The largest networks peak at 15,000.


def slots_for(rate: int, seconds_a_post: float) -> int:
    """A power of two, so as to divide the shards."""
    needed = rate * seconds_a_post * MOST_UNEVEN / _BUSY
    return 1 << math.ceil(math.log2(max(needed, 1)))


def project(seconds_a_post: float) -> None:
    table(
        f"A projection from {1e6 * seconds_a_post:.0f} µs of Python a post",
        ["posts/s", "slots"],
        ([f"{rate:,}", slots_for(rate, seconds_a_post)] for rate in _RATES),
    )
