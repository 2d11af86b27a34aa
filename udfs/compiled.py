"""Loops that run once a word, compiled by numba."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numpy.typing import NDArray

from udfs.cache import cache_folder
from udfs.tunables import Tunables

Array = NDArray[Any]
Record = Any  # One element of a structured array.

_IMPORT = re.compile(r"^from (udfs[\w.]*) import ([\w, ]+)", re.MULTILINE)
_ROOT = Path(__file__).parent.parent


@cache
def cache_for(module: str) -> Path:
    """A folder for what `module` compiles, which changes with it or with anything that it imports.

    numba notices a change to a function's own file, but not to the files that it calls into.
    """
    sources: dict[str, str] = {}
    unread = [module]
    while unread:
        name = unread.pop()
        path = _ROOT.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and path.exists():
            sources[name] = path.read_text(encoding="utf-8")
            for package, names in _IMPORT.findall(sources[name]):
                unread += [package, *(f"{package}.{part.strip()}" for part in names.split(","))]
    digest = hashlib.sha256("".join(sources.values()).encode()).hexdigest()
    return cache_folder(f"kernels/{module}-{digest[:16]}")


def compiled[F: Callable[..., Any]](function: F) -> F:
    """Compile `function` on first use. It may not allocate: callers pass in room for its results.

    That lets numba leave out reference counting, which would cost more than the loops themselves.
    The hottest loops index by `np.uint64`, which spares the test for a negative index.
    """
    numba.config.CACHE_DIR = str(cache_for(function.__module__))
    options = {"nogil": True, "error_model": "numpy", "forceinline": True, "_nrt": False}
    return cast(F, numba.njit(cache=True, **options)(function))


def for_kernels[T: Tunables](settings: T) -> T:
    """The numbers in `settings`, under the same names, in a form that compiled code can read."""
    numbers = {name: value for name, value in settings if isinstance(value, int | float)}
    dtype = [(name, np.float64) for name in numbers]
    return cast(T, np.array([tuple(numbers.values())], dtype=dtype)[0])
