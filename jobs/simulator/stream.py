"""A whole simulated stream: the background, with events planted in it, in time order."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from jobs.simulator.accounts import Population
from jobs.simulator.chatter import chatter
from jobs.simulator.events import Event, Unfolding
from jobs.simulator.kinds import CAMPAIGNS, SURGES
from jobs.simulator.phrasing import Remarks
from jobs.simulator.schedule import Scheduler, usual_size
from jobs.simulator.world import World
from udfs.clock import SECONDS_PER_TICK
from udfs.parcels import detached
from udfs.posts.record import POSTS

Span = tuple[int, int, pl.DataFrame]
"""From one epoch second to another, and the records that arise then. Some may be due later."""

_POSTS_A_SPAN = 50_000


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The same plan always gives the same stream."""

    rate: float = 50  # Background posts a second, on average. Events come on top.
    seconds: int = 1800
    start: int = 1_772_452_800  # Monday 2 March 2026, at noon UTC.
    seed: int = 0
    surges: int | None = None  # By default, enough to be about a tenth of the posts.
    campaigns: int | None = None  # By default, one for three surges.
    habits: bool = True
    facts: bool = True  # Whether posts carry facts about their accounts.
    hot_share: float = 0  # The share of background posts that carry one and the same hashtag.

    @property
    def end(self) -> int:
        return self.start + self.seconds


class Simulation:
    """`events` is the truth, and `frames()` the posts."""

    def __init__(self, plan: Plan, events: Sequence[Event] | None = None) -> None:
        self.plan = plan
        self._population = Population(World(), plan.rate, plan.start, plan.facts)
        planted = _usual_events(plan, self._population.world) if events is None else events
        self.events = sorted(planted, key=lambda event: event.onset)

    def frames(self) -> Iterator[pl.DataFrame]:
        """POSTS frames in time order. No tick is split between two."""
        return self._planted(self._background(), remarks=None)

    def over(self, posts: pl.DataFrame, remarks: Remarks | None = None) -> Iterator[pl.DataFrame]:
        """The same events over real posts, in place of the simulated background."""
        return self._planted([(self.plan.start, self.plan.end, posts)], remarks)

    def _background(self) -> Iterator[Span]:
        plan = self.plan
        rng = np.random.default_rng([plan.seed, 0])
        peak_rate = plan.rate / self._population.world.mean_awake(plan.start, plan.end)
        step = SECONDS_PER_TICK * max(1, round(_POSTS_A_SPAN / plan.rate / SECONDS_PER_TICK))
        for edge in range(plan.start - plan.start % SECONDS_PER_TICK, plan.end, step):
            start, end = max(edge, plan.start), min(edge + step, plan.end)
            yield start, end, chatter(rng, self._population, start, end, peak_rate, plan.hot_share)

    def _planted(self, spans: Iterable[Span], remarks: Remarks | None) -> Iterator[pl.DataFrame]:
        waiting = deque(self.events)
        live: list[Unfolding] = []
        later = pl.DataFrame(schema=POSTS)
        for start, end, background in spans:
            while waiting and waiting[0].onset < end:
                live.append(Unfolding(waiting.popleft(), self._population, remarks))
            planted = [frame for unfolding in live for frame in unfolding.between(start, end)]
            live = [unfolding for unfolding in live if unfolding.event.end > end]
            known = pl.concat([background, *planted, later], rechunk=True)
            is_due = pl.col("time") < end * 1000
            later = detached(known.filter(~is_due))
            if len(due := known.filter(is_due)):
                yield due.sort("time", maintain_order=True)


def _usual_events(plan: Plan, world: World) -> list[Event]:
    """Every kind in turn, once a baseline has had time to form."""
    start = plan.start + int(min(plan.seconds / 3, max(420, 1500 / plan.rate)))
    gap = max(60, 15 * usual_size(plan.rate) / plan.rate)
    surges = max(2, int((plan.end - start) / gap)) if plan.surges is None else plan.surges
    campaigns = -(-surges // 3) if plan.campaigns is None else plan.campaigns
    end = plan.end - (plan.end - start) // 10
    scheduler = Scheduler(world, plan.rate, plan.seed)
    events = scheduler.spread(list(SURGES), surges - (surges > 2), start, end)
    events += [scheduler.twin(events[0])] if surges > 2 else []
    events += scheduler.spread(list(CAMPAIGNS), campaigns, start, end)
    return events + (scheduler.habits(plan.start, plan.end) if plan.habits else [])
