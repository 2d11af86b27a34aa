"""The test: is a topic's share of its region's posts far above what it was before?

It is put on each horizon from 30 seconds to 4 hours. `row` and `traffic` are exact rows of the
same tick, the topic's and the whole region's.
"""

import math

from udfs.clock import HOUR, MINUTE
from udfs.compiled import Record, compiled
from udfs.counting import rows
from udfs.counting.rows import HOURS, LANES, SPANS
from udfs.scoring.settings import ScoringSettings

_WARM_UP = 3 * MINUTE
_WARM_POSTS = 30
_BASELINE_GAP = 2  # Lanes from a horizon to its baseline, which is then 20 to 40 times as long.
_FIRST_SLOW_HORIZON = 3
_MIN_SPEED_UP = 1.3


@compiled
def is_warm(traffic: Record) -> bool:
    before = traffic["voices"][LANES - 1] - traffic["voices"][0]
    return bool(traffic["tick"] - traffic["noticed"] >= _WARM_UP and before >= _WARM_POSTS)


@compiled
def floor(posts: float, settings: ScoringSettings) -> float:
    """The fewest voices that can be a trend among so many posts."""
    return max(settings.min_accounts, settings.floor_factor * math.sqrt(posts))


@compiled
def baseline(row: Record, traffic: Record, horizon: int) -> tuple[float, float]:
    """The topic's voices and the region's posts before the horizon.

    Of the lately and the long-term, it is the one in which the topic had the larger share.
    """
    voices, posts = _before(row, traffic, horizon, horizon + _BASELINE_GAP)
    old_voices, old_posts = _before(row, traffic, horizon, LANES - 1)
    return (old_voices, old_posts) if old_voices * posts > voices * old_posts else (voices, posts)


@compiled
def surprise(
    row: Record, traffic: Record, horizon: int, settings: ScoringSettings
) -> tuple[float, float]:
    """How far the topic is toward being listed, which it is at 1, and its normal share."""
    voices, posts = row["voices"][horizon], traffic["voices"][horizon]
    old_voices, old_posts = baseline(row, traffic, horizon)
    ratio = settings.min_ratio * (1.5 if horizon >= _FIRST_SLOW_HORIZON else 1.0)
    if voices * old_posts <= ratio * old_voices * posts or not _speeds_up(row, traffic, horizon):
        return 0.0, 0.0
    old_voices = max(old_voices, habit(row, traffic, horizon) * old_posts)
    if voices * old_posts <= ratio * old_voices * posts:
        return 0.0, 0.0
    evidence = log_likelihood_ratio(voices, posts, old_voices, old_posts)
    # More posts hold more topics, and so more chances for one of them to look odd.
    needed = (settings.significance + math.log1p(posts) / 2) * max(1.0, row["unrest"][horizon])
    return min(evidence / needed, voices / floor(posts, settings)), (old_voices + 0.5) / old_posts


@compiled
def log_likelihood_ratio(voices: float, posts: float, old_voices: float, old_posts: float) -> float:
    """How much better two rates explain the two counts than one rate does."""
    share = (voices + old_voices) / (posts + old_posts)
    return excess(voices, share * posts) + excess(old_voices, share * old_posts)


@compiled
def excess(observed: float, expected: float) -> float:
    """The log-likelihood ratio of a Poisson count against its expectation."""
    if observed <= 0:
        return expected
    return observed * math.log(observed / expected) - (observed - expected)


@compiled
def habit(row: Record, traffic: Record, horizon: int) -> float:
    """The share that the topic reached around this hour on two of the last seven days."""
    best = second = 0.0
    for day in range(1, 8):
        share = _share_around(row, traffic, day, SPANS[horizon] // HOUR + 1)
        best, second = max(best, share), max(second, min(best, share))
    return second


@compiled
def days_in_habit(row: Record, traffic: Record, share: float) -> int:
    """On how many of the last seven days the topic reached `share` around this hour."""
    days = 0
    for day in range(1, 8):
        days += _share_around(row, traffic, day, 1) >= share
    return days


@compiled
def learn_unrest(row: Record, traffic: Record, horizon: int, ticks: int) -> None:
    """Follow how far the topic strays from its baseline, in multiples of what chance would do."""
    old_voices, old_posts = _before(row, traffic, horizon, horizon + _BASELINE_GAP)
    expected = old_voices / old_posts * traffic["voices"][horizon]
    if expected < 1:
        return
    unrest = row["unrest"][horizon]
    stray = min((row["voices"][horizon] - expected) ** 2 / expected, 9 * max(unrest, 1.0))
    memory = min(row["tick"] - row["noticed"], SPANS[LANES - 1]) + HOUR + 20 * SPANS[horizon]
    row["unrest"][horizon] += (stray - unrest) * min(ticks, SPANS[horizon]) / memory


@compiled
def _before(row: Record, traffic: Record, horizon: int, lane: int) -> tuple[float, float]:
    voices = row["voices"][lane] - row["voices"][horizon]
    return max(voices, 0.0), max(traffic["voices"][lane] - traffic["voices"][horizon], 1e-3)


@compiled
def _speeds_up(row: Record, traffic: Record, horizon: int) -> bool:
    """A share also grows when everything else falls quiet, which is no surge."""
    lane, age = horizon + _BASELINE_GAP, traffic["tick"] - traffic["noticed"] + 1
    now, before = _ticks_in(horizon, age), _ticks_in(lane, age) - _ticks_in(horizon, age)
    old_voices = row["voices"][lane] - row["voices"][horizon]
    return bool(row["voices"][horizon] * before > _MIN_SPEED_UP * old_voices * now)


@compiled
def _ticks_in(lane: int, age: int) -> float:
    return (1 - rows.fade(age, lane)) / (1 - rows.fade(1, lane))


@compiled
def _share_around(row: Record, traffic: Record, days_ago: int, reach: int) -> float:
    """The topic's best hourly share from `reach` hours before this time of day to an hour after."""
    best = 0.0
    for ago in range(24 * days_ago - 1, min(24 * days_ago + reach + 1, HOURS)):
        posts = traffic["hours"][(traffic["tick"] // HOUR - ago) % HOURS]
        best = max(best, row["hours"][(row["tick"] // HOUR - ago) % HOURS] / (posts + 10))
    return best
