"""Simulated networks from a post a minute to 6,000 a second, beside the peers.

Each stream is quiet at first, when any trend is false, and then has events planted in it.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.quality.listing import WARM_UP, Tally
from benchmarks.quality.output import Options, against_peers, scorers
from benchmarks.quality.peers import Mentions
from benchmarks.quality.planted import target_of
from benchmarks.quality.product import NAME, Showing
from jobs.simulator.schedule import Scheduler
from jobs.simulator.stream import Plan, Simulation
from jobs.simulator.world import World

_WORLDWIDE = ("breaking", "hashtag_game", "breaking", "viral_repost", "slow_ramp", "new_users")


@dataclass(frozen=True)
class Scale:
    name: str
    rate: float
    quiet_minutes: int
    eventful_minutes: int
    events: int
    seeds: int


SCALES = (
    Scale("1 post a minute", 1 / 60, 36 * 60, 60 * 60, events=12, seeds=4),
    Scale("1 post a second", 1, 90, 180, events=18, seeds=4),
    Scale("50 posts a second", 50, 25, 50, events=12, seeds=2),
    Scale("6,000 posts a second", 6000, 9, 5, events=4, seeds=1),
)
_QUICK = (
    replace(SCALES[1], quiet_minutes=30, eventful_minutes=60, events=6),
    replace(SCALES[2], quiet_minutes=10, eventful_minutes=10, events=3),
)


def scales(options: Options) -> None:
    """Recall, lag, false trends and duplicate rows on simulated streams of four sizes."""
    for scale in _QUICK if options.quick else SCALES:
        tallies: dict[str, Tally] = defaultdict(Tally)
        seeds = options.seeds(scale.seeds)
        for measured in options.each(partial(measure, scale, options.verbose), seeds):
            for name, tally in measured.items():
                tallies[name] += tally
        scorers(f"{scale.name}, seeds {seeds[0]}-{seeds[-1]}: the world's top 10", tallies)
        against_peers(tallies, NAME)


def measure(scale: Scale, verbose: bool, seed: int) -> dict[str, Tally]:
    seconds = 60 * (scale.quiet_minutes + scale.eventful_minutes)
    plan = Plan(rate=scale.rate, seconds=seconds, seed=seed)
    calm_end = plan.start + 60 * scale.quiet_minutes
    last = plan.end - 60 * scale.eventful_minutes // 5
    events = Scheduler(World(), plan.rate, seed).spread(_WORLDWIDE, scale.events, calm_end, last)
    mentions = Mentions()
    showing = Showing(mentions.tap(Simulation(plan, events).frames()))
    tallies: dict[str, Tally] = defaultdict(Tally)
    for name, listing in ({NAME: showing.world} | mentions.listings()).items():
        tallies[name].keep_quiet(listing, plan.start + WARM_UP, calm_end)
        tallies[name].find(listing, [target_of(event) for event in events])
    stays = showing.anywhere(showing.listed)
    if false := {row.key: row.name for row, start, _ in stays if start <= calm_end}:
        print(f"  seed {seed}: {len(false)} false on all boards, as {[*false.values()][:8]}")
    for event, lag in zip(events, tallies[NAME].lags, strict=True):
        if verbose or lag is None:
            print(f"  seed {seed}: {event.kind} {event.terms[0]}, {event.size} posts, lag {lag}")
    return tallies
