"""Known events in real posts, and the same posts shuffled in time."""

from collections import defaultdict
from pathlib import Path

import polars as pl

from benchmarks.printing import table, target
from benchmarks.quality import known
from benchmarks.quality.listing import WARM_UP, Listing, Tally, Target
from benchmarks.quality.output import Options, against_peers, median, scorers
from benchmarks.quality.peers import Mentions
from benchmarks.quality.product import NAME, Showing
from jobs.reading.order import in_time_order


def football(options: Options) -> None:
    """Goals and cards in three matches. False trends are those of the posts shuffled in time."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    for name, targets in known.FOOTBALL.items():
        for scorer, listing in _listings(options.data / name, targets).items():
            tallies[scorer].find(listing, targets)
    matches = [known.SWANSEA] if options.quick else known.MATCHES
    seeds = options.seeds(2)
    for name, seed in ((name, seed) for name in matches for seed in seeds):
        posts = shuffled(known.records(options.data / name), seed)
        start, end = posts["time"][0] // 1000 + WARM_UP, posts["time"][-1] // 1000
        mentions = Mentions()
        ours = Showing(mentions.tap(in_time_order([posts]))).world
        for scorer, listing in ({NAME: ours} | mentions.listings()).items():
            tallies[scorer].keep_quiet(listing, start, end)
        for row in {row.name for row, _, _ in ours.stays(end)}:
            print(f"  false trend in {name}, shuffled with seed {seed}: {row}")
    scorers("Football: the world's top 10", tallies)
    lags = tallies[NAME].lags
    _lags_table([event for events in known.FOOTBALL.values() for event in events], tallies)
    target("median lag of 30 s or less", None not in lags and median(tallies[NAME].found) <= 30)
    target("every event within 60 s", all(lag is not None and lag <= 60 for lag in lags))
    target("the shuffled posts list nothing", tallies[NAME].false_trends == 0)
    against_peers(tallies, NAME)


def slow(options: Options) -> None:
    """Stories that build over hours, in streams of about a post a minute."""
    tallies: dict[str, Tally] = defaultdict(Tally)
    files = {name: known.SLOW[name] for name in list(known.SLOW)[: 1 if options.quick else None]}
    for name, targets in files.items():
        for scorer, listing in _listings(options.data / name, targets).items():
            tallies[scorer].find(listing, targets)
    scorers("Slow stories: the world's top 10, from the 15th account (0: listed by then)", tallies)
    _lags_table([event for events in files.values() for event in events], tallies)
    in_time = all(lag is not None and lag <= 900 for lag in tallies[NAME].lags)
    target("every story within 15 minutes of its 15th account", in_time)


def shuffled(posts: pl.DataFrame, seed: int) -> pl.DataFrame:
    """The same traffic and the same posts, with no tie between a post and its time."""
    return posts.sample(fraction=1, shuffle=True, seed=seed).with_columns(time=posts["time"])


def _listings(path: Path, targets: list[Target]) -> dict[str, Listing]:
    mentions = Mentions()
    list(mentions.tap([known.records(path)]))
    until = max(event.end for event in targets)
    return {NAME: known.showing(path).world} | mentions.listings(until)


def _lags_table(targets: list[Target], tallies: dict[str, Tally]) -> None:
    rows = (
        [name, *("-" if lag is None else lag for lag in tally.lags)]
        for name, tally in tallies.items()
    )
    table("Lag of each, in seconds", ["scorer", *(event.terms[0] for event in targets)], rows)
