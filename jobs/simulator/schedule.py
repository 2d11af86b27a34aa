"""Which events happen in a stream, when, where and how large."""

import math
from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from jobs.simulator.events import Event, minutes_of
from jobs.simulator.kinds import CAMPAIGNS, RECIPES, Scope
from jobs.simulator.phrasing import book, invented_name
from jobs.simulator.world import World
from udfs.places.tree import WORLD

_DAY = 86400
_SMALLEST = 30
# Each habit's period, and its first start after the epoch: 07:00 UTC, and Monday at 09:00.
_HABITS = {"daily_habit": (_DAY, 7 * 3600), "weekly_habit": (7 * _DAY, 4 * _DAY + 9 * 3600)}


def usual_size(rate: float) -> float:
    """The posts in a middling event: 40 at a post a minute, and 24,000 at 6,000 a second."""
    return max(_SMALLEST, 40 * math.sqrt(60 * rate))


class Scheduler:
    """Makes up events to suit a network of `rate` posts a second."""

    def __init__(self, world: World, rate: float, seed: int) -> None:
        self._world = world
        self._rate = rate
        self._rng = np.random.default_rng([seed, 1])
        self._first_name = int(self._rng.integers(6000))
        self._first_ring = int(self._rng.integers(2**30))
        self._events: list[Event] = []

    def spread(self, kinds: Sequence[str], count: int, start: int, end: int) -> list[Event]:
        """`count` events at about even gaps, taking the kinds in turn."""
        gap = (end - start) / max(count, 1)
        onsets = start + gap * (np.arange(count) + self._rng.uniform(0, 0.6, count))
        turns = zip(islice(cycle(kinds), count), onsets, strict=True)
        return [self.event(kind, int(onset)) for kind, onset in turns]

    def twin(self, event: Event) -> Event:
        """An unrelated story that breaks in the same minute."""
        return self.event("breaking", event.onset + int(self._rng.integers(5, 30)))

    def habits(self, start: int, end: int) -> list[Event]:
        if self._rate * 3600 < _SMALLEST:
            return []  # They would be most of the stream.
        return [
            self.event(kind, onset + int(self._rng.integers(300)), self._rng.uniform(0.8, 1.25))
            for kind, (period, phase) in _HABITS.items()
            for onset in range(start + (phase - start) % period, end, period)
        ]

    def event(self, kind: str, onset: int, strength: float | None = None) -> Event:
        """One event, of `strength` times the usual size: by default, from a half to three."""
        recipe, number = RECIPES[kind], len(self._events)
        strength = strength or 0.5 * 6 ** self._rng.random()
        waves = sum(wave.size for wave in recipe.waves)
        size = round(max(_SMALLEST, strength * waves * usual_size(self._rate)))
        ring = self._first_ring + number
        if kind == "returning_ring" and (last := self._last("post_and_delete")):
            size, ring = last.size, last.ring
        title = self._least_told(recipe.stories)
        story = book().stories[title]
        name, other = (invented_name(self._first_name + 2 * number + n) for n in (0, 1))
        terms = [story.subject, story.tag]
        terms += [slot for slot in ("{name}", "{other}") if slot in "".join(story.claims)]
        event = Event(
            id=f"e{number}",
            kind=kind,
            fake=kind in CAMPAIGNS,
            onset=onset,
            end=onset + round(60 * minutes_of(kind) * self._slowness(kind)),
            region=self._region(recipe.scope),
            terms=tuple(dict.fromkeys(term.format(name=name, other=other) for term in terms)),
            category=story.category,
            size=size,
            story=title,
            names=(name, other),
            ring=ring,
        )
        self._events.append(event)
        return event

    def _slowness(self, kind: str) -> float:
        """News spreads more slowly in a small community. Scripts and calendars do not."""
        if kind in CAMPAIGNS or minutes_of(kind) >= 60:
            return 1
        return float(np.clip(self._rate**-0.4, 1, 8))

    def _last(self, kind: str) -> Event | None:
        return next((event for event in reversed(self._events) if event.kind == kind), None)

    def _least_told(self, titles: Sequence[str]) -> str:
        recent = [event.story for event in self._events[-40:]]
        return str(min(self._rng.permutation(titles), key=recent.count))

    def _region(self, scope: Scope) -> int:
        if scope == "world":
            return WORLD
        world = self._world
        english = world.language == 0
        if scope == "country":
            weights = world.share * (english & ~world.is_town & (world.share > 1e-3))
        else:
            weights = (english & world.is_town) * (world.share if scope == "city" else 1.0)
        return int(self._rng.choice(world.woeid, p=weights / weights.sum()))
