"""Loops that run once a word, compiled by numba."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from udfs.cache import cache_folder
from udfs.tunables import Tunables

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T", bound=Tunables)

Array = NDArray[Any]
Record = Any  # One element of a structured array.

_KERNELS = (
    "clock.py compiled.py slots.py counting/rows.py counting/sketch.py counting/tally.py "
    "counting/voices.py "
    "scoring/surge.py scoring/watch.py topics/alphabet.py topics/scanner.py topics/spelling.py "
    "topics/tokens.py trust/conduct.py"
)


def _digest_of_kernels() -> str:
    # numba notices a change to a function's own file, but not to the files that it calls into.
    sources = (Path(__file__).parent / name for name in _KERNELS.split())
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources))).hexdigest()[:16]


KERNEL_CACHE = cache_folder(f"kernels/{_digest_of_kernels()}")
numba.config.CACHE_DIR = str(KERNEL_CACHE)


def compiled(function: F) -> F:
    """Compile `function` on first use. It may not allocate: callers pass in room for its results.

    That lets numba leave out reference counting, which would cost more than the loops themselves.
    """
    return cast(F, numba.njit(cache=True, nogil=True, error_model="numpy", _nrt=False)(function))


def for_kernels(settings: T) -> T:
    """The numbers in `settings`, under the same names, in a form that compiled code can read."""
    numbers = {name: value for name, value in settings if isinstance(value, int | float)}
    dtype = [(name, np.float64) for name in numbers]
    return cast(T, np.array([tuple(numbers.values())], dtype=dtype)[0])
