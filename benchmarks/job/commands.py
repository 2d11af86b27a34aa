"""Each command as a user runs it, start-up included, on a small and a large input."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.job.site import running_site
from benchmarks.job.streams import Stream
from benchmarks.job.timing import GROUNDSWELL, seconds_of
from benchmarks.printing import table, target
from jobs.simulator.stream import Plan

SIZES = {"small": Plan(rate=2, seconds=1800), "large": Plan(rate=200, seconds=1800)}
SPARSE = Plan(rate=100_000 / (730 * 86_400), seconds=730 * 86_400, start=1_700_000_000)
MATCH = "football/mancity-newcastle.csv"


def main() -> None:
    with running_site() as site:
        seconds, posts = {}, {}
        for size, plan in SIZES.items():
            site.use(size)
            posts[size] = Stream("native", plan).write(file := site.folder / size)
            seconds[size] = _time_each(file)
    header = ["command", *(f"{count:,} posts" for count in posts.values())]
    rows = ([name, *(f"{seconds[size][name]:.1f}" for size in SIZES)] for name in seconds["small"])
    table("Commands, in seconds", header, rows)
    _within("`--help`", min(seconds_of(GROUNDSWELL, "--help") for _ in range(3)), 0.3)
    _within("`inspect` of a small file", seconds["small"]["inspect"], 2)
    with TemporaryDirectory() as folder:
        count = Stream("native", SPARSE).write(file := Path(folder, "sparse"))
        _within(
            f"`replay` of {count:,} posts over two years",
            seconds_of(GROUNDSWELL, "replay", file),
            90,
        )
    if data := os.environ.get("GROUNDSWELL_DATA"):
        _within(f"`replay` of {MATCH}", seconds_of(GROUNDSWELL, "replay", Path(data, MATCH)), 30)


def _time_each(file: Path) -> dict[str, float]:
    """In this order, each leaves what the next one needs."""
    commands: dict[str, list[object]] = {
        "inspect": [file],
        "explain": ["world", file],
        "rings": [file],
        "feed": [file],
        "backfill": ["--cluster", "--parallelism", 2],
        "history": [],
        "audit": ["--threshold", 0],
    }
    return {name: seconds_of(GROUNDSWELL, name, *given) for name, given in commands.items()}


def _within(what: str, seconds: float, limit: float) -> None:
    target(f"{what} in under {limit} s: {seconds:.2f}", seconds < limit)
