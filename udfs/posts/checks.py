"""What every post goes through, whatever its format: the limits, and one form for reposts."""

import time

import polars as pl

from udfs.posts.post import LONGEST_NAME
from udfs.posts.record import Kind
from udfs.posts.settings import InputSettings

_EARLIEST_MS = 315_532_800_000  # 1980. Anything before it is an unset clock.
_REPOST_PREFIX = r"^(RT @[A-Za-z0-9_.@-]+: ?)+"

_TIME, _TEXT, _HANDLE = pl.col("time"), pl.col("text"), pl.col("handle")
_IS_POST = pl.col("kind") == Kind.POST.value
_IS_REPOST = _IS_POST & _TEXT.str.contains(_REPOST_PREFIX)
_COUNTS = pl.col("followers", "following")

_TIDY = (
    pl.when(pl.col("author") != _HANDLE, _HANDLE.str.len_bytes() <= LONGEST_NAME).then(_HANDLE),
    pl.when(_COUNTS >= 0).then(_COUNTS),
)
_UNPREFIXED = (
    pl.when(_IS_POST).then(_TEXT.str.replace(_REPOST_PREFIX, "")).otherwise(_TEXT),
    pl.col("repost_of").fill_null(pl.when(_IS_REPOST).then(pl.lit(""))),
)


class Checks:
    def __init__(self, settings: InputSettings) -> None:
        self._hours_ahead = settings.max_hours_ahead
        longest, most = settings.max_text_length, settings.max_topics
        self._faults = {
            "dated before 1980": _TIME < _EARLIEST_MS,
            "the id is empty": _IS_POST & (pl.col("id") == ""),
            "the account is empty": _IS_POST & (pl.col("author") == ""),
            f"the id is over {LONGEST_NAME} bytes": pl.col("id").str.len_bytes() > LONGEST_NAME,
            f"the account is over {LONGEST_NAME} bytes": (
                pl.col("author").str.len_bytes() > LONGEST_NAME
            ),
            f"text over {longest} characters (input.max_text_length)": (
                _TEXT.str.len_chars() > longest
            ),
            f"more than {most} topics (input.max_topics)": (
                pl.col("topics").str.count_matches("\n", literal=True) >= most
            ),
        }
        self._is_bad = pl.any_horizontal(self._faults.values())

    def is_timely(self, time_ms: int) -> bool:
        return _EARLIEST_MS <= time_ms <= self._latest_ms()

    def apply(self, records: pl.DataFrame) -> tuple[pl.DataFrame, list[tuple[int, str]]]:
        """The good records, tidied, and the `line` and cause of each other."""
        is_ahead = self._latest_ms() < _TIME
        is_bad = (self._is_bad | is_ahead).fill_null(False)
        records = records.with_columns(
            *_TIDY, is_bad=is_bad, has_prefix=_TEXT.str.starts_with("RT @")
        )
        is_rejected, has_prefix = (
            records.drop_in_place("is_bad"),
            records.drop_in_place("has_prefix"),
        )
        rejects = []
        if is_rejected.any():
            faults = {"dated in the future": is_ahead, **self._faults}
            cause = pl.coalesce(pl.when(fault).then(pl.lit(why)) for why, fault in faults.items())
            rejects = records.filter(is_rejected).select("line", cause).rows()
            records = records.filter(~is_rejected)
        return records.with_columns(_UNPREFIXED) if has_prefix.any() else records, rejects

    def _latest_ms(self) -> int:
        return int((time.time() + 3600 * self._hours_ahead) * 1000)
