"""Which of the records that arrived in a tick may count in it."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from jobs.metrics import Counter
from udfs.clock import MS_PER_TICK
from udfs.posts.parser import Parser
from udfs.posts.record import Kind


class Refusal(NamedTuple):
    line: int
    kind: Counter
    cause: str


def admit(
    parser: Parser, lines: Sequence[bytes], ticks: pl.Series, grace_seconds: int
) -> tuple[pl.DataFrame, list[Refusal]]:
    """`POSTS` rows, each with the `tick` that its line arrived in, and what was refused.

    A post counts if its own time is within the grace of that tick. A notice is never late.
    """
    posts, rejects, _ = parser.parse(lines)
    arrival, is_post = pl.col("tick") * MS_PER_TICK, pl.col("kind") == Kind.POST
    records = posts.with_columns(tick=ticks.gather(posts["line"]).cast(pl.Int64)).with_columns(
        pl.col("time").fill_null(arrival), behind=(arrival - pl.col("time")) // 1000
    )
    is_astray = is_post & (pl.col("behind").abs() > grace_seconds)
    refusals = [Refusal(line, Counter.REJECTS, cause) for line, cause in rejects]
    astray = records.filter(is_astray).select("line", "behind")
    refusals += [_astray(line, behind) for line, behind in astray.iter_rows()]
    return records.filter(~is_astray).drop("line", "behind"), refusals


def _astray(line: int, behind: int) -> Refusal:
    limit = "the stream's time (kafka.grace_seconds)"
    if behind > 0:
        return Refusal(line, Counter.LATE_POSTS, f"too late: {behind} s behind {limit}")
    return Refusal(line, Counter.FUTURE_POSTS, f"dated in the future: {-behind} s ahead of {limit}")
