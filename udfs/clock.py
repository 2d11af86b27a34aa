"""Event time, counted in ticks. Tick `n` covers the ten seconds from `10 n` after the epoch."""

SECONDS_PER_TICK = 10
MS_PER_TICK = 1000 * SECONDS_PER_TICK

MINUTE = 60 // SECONDS_PER_TICK
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY


def end_of(tick: int) -> int:
    """The epoch second at which `tick` is over."""
    return (tick + 1) * SECONDS_PER_TICK
