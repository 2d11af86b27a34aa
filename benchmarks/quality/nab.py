"""The Numenta Anomaly Benchmark's standard profile, for any folder of series.

The folder holds CSV files of `timestamp,value`, and `windows.json`, which gives each file's
labelled windows as NAB's `combined_windows.json` does.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from udfs.errors import UserError

Floats = NDArray[np.float64]
_FALSE_ALARM = 0.11  # A hit earns up to 1, and a missed window costs 1.


@dataclass(frozen=True)
class Series:
    name: str
    values: Floats
    period: int  # Seconds.
    windows: Sequence[tuple[int, int]]  # First and last rows.

    @property
    def probation(self) -> int:
        """The rows that a detector may learn from unscored."""
        return min(int(0.15 * len(self.values)), 750)


def read_series(folder: Path) -> Iterator[Series]:
    try:
        labels = json.loads((folder / "windows.json").read_text(encoding="utf-8"))
    except (OSError, ValueError) as error:
        raise UserError(f"cannot read the labelled windows in {folder}: {error}") from None
    by_name = {Path(name).name: windows for name, windows in labels.items()}
    paths = [path for path in sorted(folder.rglob("*.csv")) if path.name in by_name]
    if not paths:
        raise UserError(f"{folder} has none of the series that its windows.json names")
    for path in paths:
        table = pl.read_csv(path, schema_overrides={"value": pl.Float64})
        times = table["timestamp"].to_numpy().astype("datetime64[s]")
        edges = np.array(by_name[path.name], dtype="datetime64[s]").reshape(-1, 2)
        firsts, lasts = times.searchsorted(edges[:, 0]), times.searchsorted(edges[:, 1], "right")
        period = int(np.median(np.diff(times).astype(int)))
        windows = list(zip(firsts.tolist(), (lasts - 1).tolist(), strict=True))
        yield Series(path.stem, table["value"].to_numpy(), period, windows)


@dataclass(frozen=True)
class Outcome:
    raw: float
    windows: int
    hits: int
    false_alarms: int

    @property
    def score(self) -> float:
        """0 for a detector that never fires, and 100 for one that is perfect."""
        return 100 * (self.raw + self.windows) / (2 * self.windows) if self.windows else np.nan


def judge(detections: Sequence[tuple[Series, Floats]], threshold: float) -> Outcome:
    """Score the rows at or over a threshold. Only the first alarm in a window counts."""
    raw, windows, hits, false_alarms = 0.0, 0, 0, 0
    for series, scores in detections:
        alarms = np.flatnonzero(scores >= threshold)
        alarms = alarms[alarms >= series.probation]
        costs = np.full(len(alarms), -1.0)
        is_false = np.ones(len(alarms), dtype=bool)
        for first, last in series.windows:
            width = last - first + 1
            inside = (first <= alarms) & (alarms <= last)
            is_false &= ~inside
            after = alarms > last
            costs[after] = _worth((alarms[after] - last) / max(1, width - 1))
            windows += last >= series.probation
            if inside.any():
                hits += 1
                raw += float(_worth((alarms[inside][0] - last - 1) / width) / _worth(-1))
        raw += _FALSE_ALARM * costs[is_false].sum()
        false_alarms += int(is_false.sum())
    return Outcome(raw - (windows - hits), windows, hits, false_alarms)


def best_threshold(detections: Sequence[tuple[Series, Floats]]) -> float:
    """One threshold for all series, chosen on the labels, as for every detector NAB publishes.

    The best is always a score that sets a record inside some window, so only those are tried.
    """
    records = {
        float(score)
        for series, scores in detections
        for first, last in series.windows
        for score in np.maximum.accumulate(scores[max(first, series.probation) : last + 1])
    }
    return max([np.inf, *sorted(records)], key=lambda level: judge(detections, level).raw)


def _worth(position: Floats | float) -> Floats:
    """NAB's scaled sigmoid. A window runs from -1 to 0, and from 3 an alarm is wholly false."""
    return np.where(np.less(position, 3), -np.tanh(2.5 * np.asarray(position)), -1.0)
