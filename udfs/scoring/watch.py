"""A topic's life in one region: calm, rising, surging, and calm again.

A surge is measured against the normal that it began from, so that a plateau does not swallow its
own baseline. That normal follows the new level slowly: what lasts all day is no longer news.
"""

import math

import numpy as np

from udfs.clock import HOUR, MINUTE
from udfs.compiled import Record, compiled
from udfs.counting import rows
from udfs.counting.rows import HORIZONS, LANES, MINUTES, SPANS
from udfs.scoring import surge
from udfs.scoring.settings import ScoringSettings

READING_HOURS = 25
_FIRST_SAMPLE, _EARLY_SAMPLE, _LATER_SAMPLE, _STEADY_SAMPLE = 64, 16, 3, 1  # Posts in one tick.
_STEADY_AFTER = 5 * MINUTE
SAMPLE_LIFE = 10 * MINUTE
WATCHED, BUSY, TRACED = 0, 1, 2  # Why a reading was taken.
_ACTIVITY_PERIOD = 5 * MINUTE

READING = np.dtype(
    [
        ("tick", np.int32),
        ("region", np.uint32),
        ("topic", np.int64),
        ("purpose", np.uint8),
        ("surprise", np.float32),
        ("strength", np.float32),
        ("until", np.int32),  # Zero while it is only rising.
        ("horizon", np.int32),
        ("voices", np.float32),  # These three are of that horizon.
        ("posts", np.float32),
        ("floor", np.float32),
        ("normal_share", np.float32),
        ("habit_days", np.int32),
        ("sample_since", np.int32),
        ("sample_rate", np.float32),
        ("minutes", np.float32, MINUTES),  # Its posts, newest first.
        ("hours", np.float32, READING_HOURS),
        ("region_pace", np.float32),  # The region's posts a minute.
    ]
)


@compiled
def settle(row: Record, traffic: Record, tick: int, settings: ScoringSettings) -> None:
    """Bring a row up to `tick`, before any of that tick's voices are added."""
    ticks = tick - row["tick"]
    rows.age(row, tick)
    if row["surge_until"] > tick:
        lane = min(row["surge_horizon"] + 2, HORIZONS - 1)
        level = row["voices"][lane] / max(traffic["voices"][lane], 1.0)
        drift = min(1.0, ticks / (settings.normal_hours * HOUR))
        row["normal_share"] += max(level - row["normal_share"], 0.0) * drift
    elif row["surge_until"]:
        _forget_surge(row, traffic)
    else:
        for horizon in range(HORIZONS):
            surge.learn_unrest(row, traffic, horizon, ticks)


@compiled
def watch(row: Record, traffic: Record, settings: ScoringSettings, reading: Record) -> bool:
    """Judge a row once its tick's voices are in. Fills `reading`, if it is worth one."""
    surprise, horizon, normal_share = 0.0, 0, 0.0
    for tested in range(HORIZONS):
        voices, posts = row["voices"][tested], traffic["voices"][tested]
        if voices >= settings.rising_at * surge.floor(posts, settings):
            found, share = surge.surprise(row, traffic, tested, settings)
            if found > surprise and surprise < 1 and _is_current(row, traffic, tested):
                surprise, horizon, normal_share = found, tested, share
    if not row["surge_until"]:
        if surprise < settings.rising_at:
            return False
        row["normal_share"], row["surge_horizon"] = normal_share, horizon
        row["surge_began"] = row["tick"]
    if surprise >= 1 or (row["surge_until"] and _is_still_up(row, traffic, settings)):
        linger = max(settings.linger_minutes * MINUTE, SPANS[row["surge_horizon"]] / 2)
        row["surge_until"] = row["tick"] + linger
    horizon = horizon if surprise else row["surge_horizon"]
    _fill(reading, row, traffic, surprise, horizon, settings)
    reading["purpose"], reading["normal_share"] = WATCHED, row["normal_share"]
    _ask_for_posts(reading, row, horizon)
    return True


@compiled
def trace(row: Record, traffic: Record, settings: ScoringSettings, reading: Record) -> None:
    """Fill `reading` for a calm topic, on the horizon where it comes nearest to surging."""
    best, horizon, normal_share = -math.inf, 0, 0.0
    for tested in range(HORIZONS):
        old_voices, old_posts = surge.baseline(row, traffic, tested)
        share = max((old_voices + 0.5) / old_posts, surge.habit(row, traffic, tested))
        voices, expected = row["voices"][tested], share * traffic["voices"][tested]
        if (voices - expected) / math.sqrt(expected + 1) > best:
            best, horizon, normal_share = (
                (voices - expected) / math.sqrt(expected + 1),
                tested,
                share,
            )
    _fill(
        reading, row, traffic, surge.surprise(row, traffic, horizon, settings)[0], horizon, settings
    )
    reading["purpose"], reading["normal_share"] = TRACED, normal_share


@compiled
def _is_current(row: Record, traffic: Record, horizon: int) -> bool:
    """A long lane remembers a burst that is over, while the next shorter one has let it go."""
    shorter = max(horizon - 1, 0)
    share = row["voices"][horizon] / traffic["voices"][horizon]
    return bool(row["voices"][shorter] > 0.8 * share * traffic["voices"][shorter])


@compiled
def _is_still_up(row: Record, traffic: Record, settings: ScoringSettings) -> bool:
    """Staying takes much less than arriving did, so that a trend does not flicker."""
    for horizon in range(min(max(row["surge_horizon"], 1) + 2, HORIZONS)):
        voices, posts = row["voices"][horizon], traffic["voices"][horizon]
        expected = row["normal_share"] * posts
        is_up = voices >= max(settings.min_ratio * expected, surge.floor(posts, settings) / 2)
        is_sure = is_up and surge.excess(voices, expected) >= settings.significance / 2
        if is_sure and _is_current(row, traffic, horizon):
            return True
    return False


@compiled
def _forget_surge(row: Record, traffic: Record) -> None:
    """Take a finished surge out of the tested lanes, where it would be found again and again."""
    row["surge_until"] = 0
    for horizon in range(HORIZONS):
        normal = row["normal_share"] * traffic["voices"][horizon]
        row["voices"][horizon] = min(row["voices"][horizon], normal)


@compiled
def strength(row: Record, traffic: Record) -> float:
    """The evidence against its normal, on the best horizon. The same evidence counts for less the
    longer it took to gather, so that breaking news leads."""
    best = 0.0
    for horizon in range(min(row["surge_horizon"] + 2, HORIZONS)):
        voices, expected = row["voices"][horizon], row["normal_share"] * traffic["voices"][horizon]
        if voices > expected:
            best = max(best, surge.excess(voices, expected) * math.sqrt(SPANS[0] / SPANS[horizon]))
    return best


@compiled
def _fill(
    reading: Record,
    row: Record,
    traffic: Record,
    surprise: float,
    horizon: int,
    settings: ScoringSettings,
) -> None:
    voices, posts = row["voices"][horizon], traffic["voices"][horizon]
    reading["surprise"], reading["strength"] = surprise, strength(row, traffic)
    reading["until"], reading["horizon"] = row["surge_until"], horizon
    reading["voices"], reading["posts"] = voices, posts
    reading["floor"] = surge.floor(posts, settings)
    usual_share = row["voices"][LANES - 1] / traffic["voices"][LANES - 1]
    # A quarter of its voices beside the same others: in a small region, a share is soon near 1.
    habitual = max(voices / max(4 * posts - 3 * voices, 1e-3), 2 * usual_share)
    reading["habit_days"] = surge.days_in_habit(row, traffic, habitual)
    age = traffic["tick"] - traffic["noticed"] + 1
    reading["region_pace"] = traffic["voices"][2] / 10 / (1 - rows.fade(age, 2))
    _fill_volumes(reading, row, traffic)


@compiled
def read_activity(row: Record, traffic: Record, settings: ScoringSettings, reading: Record) -> bool:
    """Every few minutes, fill `reading` with just the volumes of a topic that is busy but calm."""
    is_busy = row["voices"][3] >= surge.floor(traffic["voices"][3], settings)
    if not is_busy or row["tick"] - row["reported"] < _ACTIVITY_PERIOD:
        return False
    row["reported"], reading["purpose"] = row["tick"], BUSY
    _fill_volumes(reading, row, traffic)
    return True


@compiled
def _fill_volumes(reading: Record, row: Record, traffic: Record) -> None:
    reading["tick"], reading["topic"] = row["tick"], row["topic"]
    reading["region"] = traffic["topic"]
    for ago in range(MINUTES):
        reading["minutes"][ago] = rows.posts_in_minute(row, traffic, ago)
    for ago in range(READING_HOURS):
        reading["hours"][ago] = rows.posts_in_hour(row, traffic, ago)


@compiled
def _ask_for_posts(reading: Record, row: Record, horizon: int) -> None:
    """Many at first, reaching back to the start of the rise; then a few of each tick.

    The spans that are asked for never overlap, so a post answers each row once at most.
    """
    tick, unasked = row["tick"], row["tick"] - row["summoned"]
    if unasked > max(SAMPLE_LIFE, SPANS[horizon]):
        rate = _FIRST_SAMPLE / row["voices"][horizon]
    else:
        age = tick - row["surge_began"]
        posts = _LATER_SAMPLE if age < _STEADY_AFTER else _STEADY_SAMPLE
        if reading["surprise"] >= 1 and (horizon == 0 or age < MINUTE):
            posts = _EARLY_SAMPLE
        rate = posts * SPANS[0] / row["voices"][0]
    reading["sample_since"] = tick + 1 - min(unasked, 2 * SPANS[horizon])
    reading["sample_rate"] = min(rate, 1.0)
    row["summoned"] = tick
