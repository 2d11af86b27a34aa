"""The random draws that the rest of the simulator shares."""

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
Rng = np.random.Generator


def zipf(rng: Rng, count: int, size: float | Floats, head: float | Floats) -> Ints:
    """Ranks below `size`, each as likely as 1 / (rank + head): a larger `head` is flatter."""
    ranks = head * ((1 + size / head) ** rng.random(count) - 1)
    return np.asarray(ranks).astype(np.int64)


def weighted(rng: Rng, count: int, weights: Floats) -> Ints:
    """Indices into `weights`, in proportion to them."""
    return rng.permutation(
        np.repeat(np.arange(len(weights)), rng.multinomial(count, weights / weights.sum()))
    )


def scrambled(numbers: Ints, salt: int) -> Ints:
    """A fixed 62-bit number for each number, so that facts need no table to stay the same."""
    bits = (numbers.astype(np.uint64) + np.uint64(salt)) * np.uint64(0x9E3779B97F4A7C15)
    for shift in (30, 27):
        bits = (bits ^ (bits >> np.uint64(shift))) * np.uint64(0xBF58476D1CE4E5B9)
    return (bits >> np.uint64(2)).astype(np.int64)


def fraction(numbers: Ints, salt: int) -> Floats:
    """A fixed number from 0 to 1 for each number."""
    return scrambled(numbers, salt) / 2.0**62
