"""What an editor would get right: habits, long events, twins, and what is about to trend."""

from bisect import bisect_left
from collections import defaultdict
from functools import partial

from benchmarks.printing import table, target
from benchmarks.quality import known
from benchmarks.quality.listing import Listing, Row, folded
from benchmarks.quality.output import Options, share, typical
from benchmarks.quality.planted import target_of
from benchmarks.quality.product import Showing
from jobs.simulator.events import Event
from jobs.simulator.schedule import Scheduler
from jobs.simulator.stream import Plan, Simulation
from jobs.simulator.world import World

_DAY = 86400
_SOON = 3600
_LEARNT_AFTER = 3  # Occurrences of a habit.
Checks = dict[str, list[bool]]


def stories(options: Options) -> None:
    """One episode and one row a story, two for twins, the right category, and no flicker."""
    seeds = options.seeds(2)
    checks: Checks = defaultdict(list)
    for measured in options.each(partial(_editorial, options.quick), seeds):
        for claim, outcomes in measured.items():
            checks[claim] += outcomes
    print("\nStories, at 2 posts a second")
    for claim, outcomes in checks.items():
        target(f"{claim}: {share(sum(outcomes), len(outcomes))}", all(outcomes))


def habits(options: Options) -> None:
    """A tag that surges every morning or every Monday is absent or recurring, once it is learnt."""
    plan = Plan(rate=1 / 40, seconds=(6 if options.quick else 36) * _DAY, seed=options.seed)
    scheduler = Scheduler(World(), plan.rate, plan.seed)
    usual = scheduler.habits(plan.start, plan.end - _DAY)
    mornings = [event for event in usual if event.kind == "daily_habit"]
    news = [scheduler.event("breaking", e.onset - 600, 1.5) for e in mornings[_LEARNT_AFTER::4]]
    huge = scheduler.event("daily_habit", mornings[-1].onset + _DAY, strength=15)
    world = Showing(Simulation(plan, [*usual, *news, huge]).frames()).world
    print(f"\nHabits, over {plan.seconds // _DAY} days, from the fourth occurrence")
    for kind in sorted({event.kind for event in usual}):
        learnt = [event for event in usual if event.kind == kind][_LEARNT_AFTER:]
        calm = sum(all(row.recurring for row in _rows(world, event)) for event in learnt)
        target(f"{kind} is absent or recurring: {share(calm, len(learnt))}", calm == len(learnt))
    below = sum(not _outranks(world, mornings[0], event) for event in news)
    target(f"a habit is never above news: {share(below, len(news))}", below == len(news))
    target("a habit at 15 times its size is listed", bool(_rows(world, huge)))


def rising(options: Options) -> None:
    """How many rising topics are listed within the hour, and how much earlier they were called."""
    plan = Plan(rate=10, seconds=3600 if options.quick else 3 * 3600, seed=options.seed)
    showings = {"simulated": Showing(Simulation(plan).frames())}
    names = [known.CITY] if options.quick else [*known.MATCHES, *known.SLOW, known.SAMPLE]
    showings |= {name: known.showing(options.data / name) for name in names if options.folder}
    rows = []
    for name, showing in showings.items():
        leads = _leads(showing)
        came = [lead for lead in leads if lead is not None]
        trends = len({row.key for row, _, _ in showing.anywhere(showing.listed)})
        rows.append([name, share(len(came), len(leads)), typical(came), trends])
    table("Rising, on all boards", ["stream", "listed later", "median lead s", "all trends"], rows)


def _leads(showing: Showing) -> list[int | None]:
    """For each topic called rising, at most once an hour on a board: seconds until it is listed."""
    leads: list[int | None] = []
    for region, listing in showing.rising.items():
        arrivals: dict[str, list[int]] = defaultdict(list)
        for row, start, _ in showing.listed[region].stays(showing.end):
            for name in (row.name, *row.aliases):
                arrivals[folded(name)].append(start)
        called: dict[str, int] = {}
        for row, start, _ in sorted(listing.stays(showing.end), key=lambda stay: stay[1]):
            if start > called.get(name := folded(row.name), 0) + _SOON:
                called[name] = start
                times = sorted(arrivals[name])
                later = times[bisect_left(times, start) :]
                leads.append(later[0] - start if later and later[0] - start <= _SOON else None)
    return leads


def _editorial(quick: bool, seed: int) -> Checks:
    plan = Plan(rate=2, seconds=(2 if quick else 7) * 3600, seed=seed)
    scheduler = Scheduler(World(), plan.rate, seed)
    long = scheduler.event("six_hours", plan.start + 1800, strength=1)
    kinds = ("breaking", "viral_repost", "countrywide")
    events = scheduler.spread(kinds, 3 if quick else 12, plan.start + 2400, plan.end - 1800)
    twins = [(event, scheduler.twin(event)) for event in events if event.kind == "breaking"]
    everything = [long, *events, *(twin for _, twin in twins)]
    showing = Showing(Simulation(plan, everything).frames())
    world = showing.world
    rows = {event: _rows(showing.listed[event.region, None], event) for event in everything}
    keys = {event: {row.key for row in rows[event]} for event in everything}
    return {
        "a six-hour event is one episode": [len(keys[long]) == 1],
        "two events in one minute stay two": [
            bool(keys[a] and keys[b]) and not keys[a] & keys[b] for a, b in twins
        ],
        "a much-reposted post with five tags takes one row": [
            bool(keys[event]) and not world.duplicates(target_of(event))
            for event in events
            if event.kind == "viral_repost"
        ],
        "an event is one episode on its own region's board": [len(k) == 1 for k in keys.values()],
        "it is named by its subject or tag": [
            Row("", found[-1].name).mentions(event.terms) for event, found in rows.items() if found
        ],
        "it ends in the right category": [
            showing.categories[found[-1].key] == event.category
            for event, found in rows.items()
            if found
        ],
    }


def _rows(listing: Listing, event: Event) -> list[Row]:
    states = listing.during(event.onset, event.end)
    return [row for _, rows in states for row in rows if row.mentions(event.terms)]


def _outranks(listing: Listing, habit: Event, news: Event) -> bool:
    for _, rows in listing.during(news.onset, news.end):
        order = [row.mentions(news.terms) for row in rows if row.mentions(habit.terms + news.terms)]
        if any(order) and not order[0]:
            return True
    return False
