"""The background: everyday posts, reposts and deletions, in which nothing is surging."""

import numpy as np
import polars as pl

from jobs.simulator.accounts import Population
from jobs.simulator.chance import Floats, Ints, Rng, weighted
from jobs.simulator.records import deletions, records
from jobs.simulator.vocabulary import vocabulary
from jobs.simulator.world import LANGUAGES

HOT_TAG = "#Everywhere"
_REPOST_SHARE = 0.25
_REPOST_REACH = 300  # How many posts back, on average, a repost finds its original.
_DELETED_SHARE = 0.02
_NEWCOMER_SHARE = 0.02


def chatter(
    rng: Rng, population: Population, start: int, end: int, peak_rate: float, hot_share: float
) -> pl.DataFrame:
    """The posts between two epoch seconds, and the notices that later delete some of them."""
    seconds, homes = _arrivals(rng, population, start, end, peak_rate)
    if not (count := len(seconds)):
        return records(pl.DataFrame())
    languages = population.world.language[homes]
    crowd = population.with_newcomers(
        rng, population.residents(rng, homes), seconds, _NEWCOMER_SHARE
    )
    texts = vocabulary().posts(rng, languages)
    if hot_share:
        texts = texts.zip_with(pl.Series(rng.random(count) >= hot_share), texts + f" {HOT_TAG}")
    ids = pl.Series(start * 10**8 + np.arange(count)).cast(pl.String)
    originals = _originals(rng, languages)
    posts = population.columns(crowd).with_columns(
        time=(seconds * 1000).astype(np.int64),
        id=ids,
        text=texts.gather(originals),
        lang=pl.Series(LANGUAGES).gather(languages),
        repost_of=pl.when(pl.Series(originals != np.arange(count))).then(ids.gather(originals)),
    )
    regretted = posts.filter(rng.random(count) < _DELETED_SHARE)
    delays = rng.lognormal(np.log(400), 1.3, len(regretted)).clip(5, 7200)
    return pl.concat([records(posts), deletions(regretted, delays)])


def _arrivals(
    rng: Rng, population: Population, start: int, end: int, peak_rate: float
) -> tuple[Floats, Ints]:
    """When and where posts are made: a Poisson process, thinned where people sleep."""
    count = rng.poisson(peak_rate * (end - start))
    seconds = np.sort(rng.uniform(start, end, count))
    homes = weighted(rng, count, population.world.share)
    awake = rng.random(count) < population.world.awake(homes, seconds)
    return seconds[awake], homes[awake]


def _originals(rng: Rng, languages: Ints) -> Ints:
    """For each post, the earlier one in its language that it repeats, or else itself."""
    count = len(languages)
    order = np.argsort(languages, kind="stable")
    is_repost = rng.random(count) < _REPOST_SHARE
    appeal = np.cumsum(rng.lognormal(0, 1, count).clip(max=10) * ~is_repost)
    target = appeal - rng.exponential(_REPOST_REACH, count)
    chosen = order[np.searchsorted(appeal, target)]
    found = is_repost & (target > 0) & (languages[chosen] == languages[order])
    originals = np.empty_like(order)
    originals[order] = np.where(found, chosen, order)
    return originals
