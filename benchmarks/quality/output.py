"""What every section is given, and how it prints."""

import os
import statistics
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from benchmarks.printing import table, target
from benchmarks.quality.listing import Tally


class NoData(Exception):
    """A section needs real posts, and none were given."""


@dataclass(frozen=True)
class Options:
    folder: Path | None
    nab: Path | None
    quick: bool
    seed: int
    streams: int | None
    verbose: bool

    @property
    def data(self) -> Path:
        if not self.folder:
            raise NoData
        return self.folder

    def seeds(self, usual: int) -> range:
        return range(self.seed, self.seed + (self.streams or (1 if self.quick else usual)))

    def each[A, B](self, work: Callable[[A], B], items: Sequence[A]) -> list[B]:
        """Independent streams, on all cores when there are several."""
        if len(items) < 2:
            return [work(item) for item in items]
        with ProcessPoolExecutor(min(len(items), os.process_cpu_count() or 1, 8)) as pool:
            return list(pool.map(work, items))


def share(count: int, total: int) -> str:
    return f"{count}/{total} ({count / total:.1%})" if total else "-"


def median(values: Sequence[float]) -> float:
    return statistics.median(values) if values else float("nan")


def typical(seconds: Sequence[float]) -> str:
    return f"{median(seconds):.0f}" if seconds else "-"


def scorers(title: str, tallies: dict[str, Tally]) -> None:
    header = ["scorer", "found", "median lag s", "worst s", "false/hour", "duplicates/event"]
    table(title, header, ([name, *_figures(tally)] for name, tally in tallies.items()))


def against_peers(tallies: dict[str, Tally], product: str) -> None:
    """A peer's lag is taken on the events that both found, and only if it found half of them."""
    ours = tallies[product]
    peers = {name: tally for name, tally in tallies.items() if name != product}
    contests = []
    for name, peer in peers.items():
        pairs = zip(ours.lags, peer.lags, strict=True)
        both = [(a, b) for a, b in pairs if a is not None and b is not None]
        if "own period" in name and both and 2 * len(both) >= len(ours.lags):
            contests.append((median([b for _, b in both]), median([a for a, _ in both]), name))
    if contests:
        theirs, lag, name = min(contests)
        claim = f"half the lag of the best peer: {lag:.0f} s against {theirs:.0f} s ({name})"
        target(claim, lag <= theirs / 2)
    fewest, name = min((peer.false_trends, name) for name, peer in peers.items())
    claim = f"fewer false trends than any peer, or none: {ours.false_trends} against {fewest}"
    target(f"{claim} ({name})", ours.false_trends < max(fewest, 1))


def _figures(tally: Tally) -> list[str]:
    found, hours = tally.found, tally.quiet_hours
    return [
        f"{len(found)}/{len(tally.lags)}",
        typical(found),
        str(max(found, default="-")),
        f"{tally.false_trends / hours:.2f} ({tally.false_trends})" if hours else "-",
        f"{statistics.mean(tally.duplicates):.2f}" if found else "-",
    ]
