"""The usual rules against bots, alone: the peer of the product's defence.

Weak accounts count a tenth. A topic is held if most of its accounts are under two days old, most
of its posts are near-identical, its rise fits a step better than a sigmoid, or it comes from one
country by VPN. The rules are told which posts are the topic's, and which accounts use a VPN.
"""

import re
from dataclasses import dataclass
from functools import cache

import numpy as np
import polars as pl
from numpy.typing import NDArray

from jobs.simulator.events import Event
from udfs.clock import MINUTE, MS_PER_TICK
from udfs.places.settings import PlaceSettings
from udfs.places.tree import WORLD, Places

_DAY_MS = 86_400_000
_FLOOR = 10  # Weighted posts in five minutes, for a topic to be a candidate.
_MINUTES_JUDGED = 10
_SAMPLE = 60


@dataclass(frozen=True)
class Verdict:
    listed: bool
    held: bool


def verdicts(event: Event, posts: pl.DataFrame) -> tuple[Verdict, Verdict]:
    """What a check on each minute makes of an event: by all rules, and by all but the step."""
    age = pl.col("time") - pl.col("account_created")
    lopsided = (pl.col("following") > 100 * pl.col("followers")) & (pl.col("followers") < 50)
    weak = ((age < 30 * _DAY_MS) | lopsided | pl.col("bare_profile")).fill_null(False)
    posts = posts.with_columns(
        minute=pl.col("time") // 60_000,
        weight=pl.when("bot").then(0).when(weak).then(0.1).otherwise(1),
        is_new=(age < 2 * _DAY_MS).fill_null(False),
    )
    minutes = posts["minute"].to_numpy()
    ticks = posts["time"].to_numpy() // MS_PER_TICK
    flags: list[bool] = []
    steps: list[bool] = []
    for minute in np.unique(minutes):
        is_recent = (minute - 5 < minutes) & (minutes <= minute)
        recent = posts.filter(is_recent)
        if recent["weight"].sum() >= _FLOOR and len(flags) < _MINUTES_JUDGED:
            since = ticks[is_recent] - (minute - 4) * MINUTE
            steps.append(is_step(np.bincount(since, minlength=5 * MINUTE)))
            flags.append(
                recent["is_new"].sum() >= 0.8 * len(recent)
                or near_identical_share(recent["text"].tail(_SAMPLE).to_list()) > 0.6
                or (event.fake and _from_one_country(recent["place"].to_list()))
            )
    either = [flag or step for flag, step in zip(flags, steps, strict=True)]
    return Verdict(not all(either), any(either)), Verdict(not all(flags), any(flags))


def near_identical_share(texts: list[str]) -> float:
    """The share of texts with another at a cosine over 0.9, by TF-IDF."""
    columns: dict[str, int] = {}
    words = [
        [columns.setdefault(word, len(columns)) for word in re.findall(r"\w+", text.lower())]
        for text in texts
    ]
    counts = np.array([np.bincount(row, minlength=len(columns)) for row in words])
    vectors = counts * (1 + np.log((1 + len(texts)) / (1 + (counts > 0).sum(axis=0))))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return float(((vectors @ vectors.T > 0.9).sum(axis=1) > 1).mean())


def is_step(series: NDArray[np.int64]) -> bool:
    """Whether some step explains a series better than any sigmoid of half a minute or more."""
    if series.std() == 0:
        return False
    ticks = np.arange(len(series))
    offsets = ticks - (ticks[1:, None] - 0.5)
    sigmoids = np.vstack([np.tanh(offsets / width) for width in (1.5, 3, 6, 12)])
    steps_fit, sigmoids_fit = (
        np.corrcoef(series, curves)[0, 1:].max() for curves in (np.sign(offsets), sigmoids)
    )
    return bool(steps_fit > max(sigmoids_fit, 0.7))


def _from_one_country(woeids: list[int]) -> bool:
    countries = [_places().by_id[woeid].country_code for woeid in woeids if woeid != WORLD]
    return any(countries.count(code) >= 0.9 * len(countries) for code in set(countries))


@cache
def _places() -> Places:
    return Places(PlaceSettings())
