"""Language codes as small numbers, and a language as a region of the world."""

from functools import lru_cache

import numpy as np

from udfs.places.tree import WORLD

UNKNOWN = 0
FIRST_REGION = 4_000_000_000  # Above every WOEID. A language's region is its number after this.


@lru_cache(maxsize=1024)
def number_of(lang: str | None) -> int:
    is_code = lang and len(lang) in (2, 3) and lang.isascii() and lang.isalpha()
    return int(lang, 36) if lang and is_code else UNKNOWN


def code_of(number: int) -> str | None:
    return np.base_repr(number, 36).lower() if number else None


def board_of(region: int) -> tuple[int, str | None]:
    """The WOEID and the language that a region's board goes by."""
    if region < FIRST_REGION:
        return region, None
    return WORLD, code_of(region - FIRST_REGION)
