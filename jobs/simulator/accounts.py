"""Accounts. Each is a number, and all its facts follow from that, so none is ever stored."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import polars as pl

from jobs.simulator.chance import Floats, Ints, Rng, fraction, scrambled, zipf
from jobs.simulator.world import World
from udfs.places.tree import WORLD

_DAY = 86400
_UNPLACED_SHARE = 0.15
_FIRST = "amber brisk calm dusty early fuzzy green hazy idle jolly keen lucky mild neon odd quiet"
_SECOND = "otter finch maple comet heron lemon pixel cedar moth tide fern kite lynx moss reed wren"
_HANDLES = pl.Series([f"{a}_{b}" for a in _FIRST.split() for b in _SECOND.split()])
_AGE_GROUPS = pl.Series(["18-24", "25-34", "25-34", "35-49", "50+", None, None])


class Breed(IntEnum):
    """What an account's facts look like."""

    REGULAR = 0  # Campaigns use these too: bought or stolen, they look like anyone.
    NEWCOMER = 1  # A person who has just signed up.
    FRESH = 2  # Made in bulk, hours ago.
    FARMED = 3  # Old, but follows thousands and is followed by few.
    DECLARED = 4  # Says that it is automated.


# By breed: median followers, median following, and the share with a bare profile.
_FOLLOWERS = np.array([220, 4, 1, 6, 150])
_FOLLOWING = np.array([280, 25, 60, 2200, 20])
_BARE = np.array([0.05, 0.4, 0.8, 0.6, 0.1])


@dataclass(frozen=True)
class Crowd:
    """The account behind each of some posts."""

    number: Ints
    home: Ints
    breed: Ints
    joined: Ints  # The epoch second of sign-up, for the breeds that are new.


class Population:
    """The accounts of a network that sees `rate` posts a second from the epoch second `start`."""

    def __init__(self, world: World, rate: float, start: int, facts: bool = True) -> None:
        self.world = world
        self._start = start
        self._facts = facts
        # With this many regulars, the busiest of them posts some 35 times a day.
        self._regulars: Floats = np.maximum(1.5 * rate * _DAY * world.share, 3)

    def residents(self, rng: Rng, homes: Ints, at_least: float = 0) -> Crowd:
        """A regular of each home. News wakes the lurkers, hence `at_least` accounts a home."""
        size = np.maximum(self._regulars[homes], at_least)
        ranks = zipf(rng, len(homes), size, np.maximum(size / 300, at_least / 10))
        return Crowd(homes << 40 | ranks, homes, np.zeros_like(homes), np.zeros_like(homes))

    def with_newcomers(self, rng: Rng, crowd: Crowd, seconds: Floats, share: float) -> Crowd:
        """The crowd with a share of it replaced by people who joined in the last day or two."""
        new = rng.random(len(seconds)) < share
        joined = (seconds - 60 - rng.exponential(_DAY / 2, len(seconds))).astype(np.int64)
        number = np.where(new, scrambled(crowd.number + joined, 1), crowd.number)
        return Crowd(number, crowd.home, np.where(new, Breed.NEWCOMER, crowd.breed), joined)

    def columns(self, crowd: Crowd) -> pl.DataFrame:
        """What a post says of its author."""
        identity = scrambled(crowd.number, 2)
        unplaced = fraction(crowd.number, 3) < _UNPLACED_SHARE
        return pl.DataFrame(
            {
                "author": pl.Series(identity).cast(pl.String),
                "handle": handles(crowd.number),
                "place": np.where(unplaced, WORLD, self.world.woeid[crowd.home]),
                **(self._facts_of(crowd) if self._facts else {}),
            }
        )

    def _facts_of(self, crowd: Crowd) -> dict[str, object]:
        number, breed = crowd.number, crowd.breed
        age = (20 + 4000 * fraction(number, 4) ** 1.3) * _DAY
        is_new = (breed == Breed.NEWCOMER) | (breed == Breed.FRESH)
        reach = _spread(number, 5)
        return {
            "account_created": np.where(is_new, crowd.joined, self._start - age.astype(int)) * 1000,
            "followers": (_FOLLOWERS[breed] * reach**0.85).astype(np.int32),
            "following": (_FOLLOWING[breed] * (reach * _spread(number, 6)) ** 0.3).astype(np.int32),
            "bare_profile": fraction(number, 7) < _BARE[breed],
            "bot": breed == Breed.DECLARED,
            "age_group": _AGE_GROUPS.gather(scrambled(number, 8) % len(_AGE_GROUPS)),
        }


def handles(numbers: Ints) -> pl.Series:
    suffix, stem = np.divmod(scrambled(numbers, 9) % (len(_HANDLES) * 10**4), len(_HANDLES))
    return _HANDLES.gather(stem) + pl.Series(suffix).cast(pl.String)


def _spread(numbers: Ints, salt: int) -> Floats:
    """A heavy-tailed factor with median 1."""
    share = fraction(numbers, salt).clip(1e-5, 1 - 1e-5)
    return np.asarray(share / (1 - share))
