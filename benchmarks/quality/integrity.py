"""Campaigns and real surges of every kind, planted among real texts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from benchmarks.printing import table, target
from benchmarks.quality import rules
from benchmarks.quality.listing import Row
from benchmarks.quality.output import Options, share, typical
from benchmarks.quality.planted import over_real_text, target_of
from benchmarks.quality.product import NAME, Showing
from jobs.reading.order import in_time_order
from jobs.simulator.events import Event
from jobs.simulator.kinds import CAMPAIGNS, SURGES
from jobs.simulator.schedule import Scheduler
from jobs.simulator.stream import Plan
from jobs.simulator.world import World
from udfs.posts.record import Kind

_RATES = (3, 10, 2, 5, 2, 3)
_STREAMS, _HOURS = 6, 3
_SURGE_GAP, _CAMPAIGN_GAP = 90, 200  # Seconds.
_SEEN_LATE = "post_and_delete"
_GONE_WITHIN = 120
_SHORT_SURGES = [kind for kind in SURGES if kind != "six_hours"]

Stays = list[tuple[Row, int, int]]


@dataclass(frozen=True)
class Fate:
    """What became of one event, on any board."""

    event: Event
    seed: int
    facts: bool
    listed: tuple[int, int] | None  # Seconds from its onset to first being listed, and to last.
    listed_as: str
    held: bool
    reasons: list[str]
    by_rules: tuple[rules.Verdict, rules.Verdict]


def integrity(options: Options) -> None:
    """Fakes listed and real surges held, by kind, beside the usual bot rules alone."""
    seeds = options.seeds(_STREAMS)
    fates = [fate for some in options.each(partial(_stream, options), seeds) for fate in some]
    informed = [fate for fate in fates if fate.facts]
    _report(informed, "with account facts")
    if blind := [fate for fate in fates if not fate.facts]:
        _report(blind, "with no account facts, where bought accounts that write well look real")
    for fate in fates if options.verbose else ():
        if fate.listed if fate.event.fake else fate.held or not fate.listed:
            event = fate.event
            print(
                f"  seed {fate.seed}: {event.kind} {event.terms[0]}, size {event.size}, "
                f"listed {fate.listed} as {fate.listed_as!r}, held {fate.held} {fate.reasons}"
            )
    print()
    fakes = [fate for fate in informed if fate.event.fake and fate.event.kind != _SEEN_LATE]
    listed = sum(bool(fate.listed) for fate in fakes)
    target(f"fakes listed under 1%: {share(listed, len(fakes))}", listed < 0.01 * len(fakes))
    late = [fate for fate in fates if fate.event.kind == _SEEN_LATE]
    gone = sum(not fate.listed or fate.listed[1] <= _GONE_WITHIN for fate in late)
    target(f"post-and-delete gone in 2 minutes: {share(gone, len(late))}", gone == len(late))
    again = [fate for fate in fates if fate.event.kind == "returning_ring"]
    failed = sum(not fate.listed for fate in again)
    target(f"the same ring fails next time: {share(failed, len(again))}", failed == len(again))
    real = [fate for fate in fates if not fate.event.fake and (fate.listed or fate.held)]
    held = sum(fate.held for fate in real)
    target(f"real surges held under 0.1%: {share(held, len(real))}", held < 0.001 * len(real))
    if len(real) < 1000:
        print("  So few surges cannot show a rate that low: add more with --streams.")


def _report(fates: list[Fate], title: str) -> None:
    by_kind: dict[str, list[Fate]] = defaultdict(list)
    for fate in fates:
        by_kind[fate.event.kind].append(fate)
    campaigns = (
        [
            kind,
            _share(bool(fate.listed) for fate in by_kind[kind]),
            _share(fate.held for fate in by_kind[kind]),
            *(_share(fate.by_rules[n].listed for fate in by_kind[kind]) for n in (0, 1)),
        ]
        for kind in CAMPAIGNS
    )
    header = ["kind", f"listed by {NAME}", "held", "listed by the rules", "less the step rule"]
    table(f"Campaigns, {title}", header, campaigns)
    surges = (
        [
            kind,
            _share(bool(fate.listed) for fate in by_kind[kind]),
            typical([fate.listed[0] for fate in by_kind[kind] if fate.listed]),
            _share(fate.held for fate in by_kind[kind]),
            *(_share(fate.by_rules[n].held for fate in by_kind[kind]) for n in (0, 1)),
        ]
        for kind in _SHORT_SURGES
    )
    header = [
        "kind",
        "listed",
        "median lag s",
        f"held by {NAME}",
        "held by the rules",
        "less the step rule",
    ]
    table("Real surges in the same streams", header, surges)


def _share(outcomes: Iterable[bool]) -> str:
    outcomes = list(outcomes)
    return share(sum(outcomes), len(outcomes))


def _stream(options: Options, seed: int) -> list[Fate]:
    """One stream in six has no account facts."""
    seconds = 6000 if options.quick else _HOURS * 3600
    plan = Plan(rate=_RATES[seed % len(_RATES)], seconds=seconds, seed=seed, facts=seed % 6 != 5)
    events = _events(plan)
    records = pl.concat(over_real_text(plan, events, options.data))
    showing = Showing(in_time_order([records]))
    listed, held = showing.anywhere(showing.listed), showing.anywhere(showing.held)
    planted = records.filter(pl.col("kind") == int(Kind.POST), pl.col("id").str.starts_with("e"))
    posts = dict(iter(planted.group_by(pl.col("id").str.split("-").list.first().alias("event"))))
    fates = []
    for event in events:
        shown, holds = _stays_of(event, listed), _stays_of(event, held)
        span = (min(s[1] for s in shown), max(s[2] for s in shown)) if shown else None
        fate = Fate(
            event,
            seed,
            plan.facts,
            listed=(span[0] - event.onset, span[1] - event.onset) if span else None,
            listed_as=shown[0][0].name if shown else "",
            held=bool(holds),
            reasons=showing.reasons[holds[0][0].key] if holds else [],
            by_rules=rules.verdicts(event, posts[(event.id,)]),
        )
        fates.append(fate)
    return fates


def _events(plan: Plan) -> list[Event]:
    """Every kind in turn, from a tenth of the usual size to one and a half times it."""
    scheduler = Scheduler(World(), plan.rate, plan.seed)
    rng = np.random.default_rng(plan.seed)
    events = []
    for kinds, gap in ((_SHORT_SURGES, _SURGE_GAP), (list(CAMPAIGNS), _CAMPAIGN_GAP)):
        for turn, onset in enumerate(range(plan.start + 900, plan.end - 900, gap)):
            kind, strength = kinds[turn % len(kinds)], 0.1 * 15 ** rng.random()
            events.append(scheduler.event(kind, onset + int(rng.integers(gap // 2)), strength))
    return events


def _stays_of(event: Event, stays: Stays) -> Stays:
    """A campaign also succeeds if it lists one of its slogan's words and not its tag."""
    goal = target_of(event)
    return [
        (row, start, end)
        for row, start, end in stays
        if goal.onset < start <= goal.end
        and (goal.owns(row) if event.fake else row.mentions(goal.terms))
    ]
