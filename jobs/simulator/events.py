"""Planted events: what is true of each, and the posts that it causes."""

import numpy as np
import polars as pl
from msgspec import Struct

from jobs.simulator.accounts import Crowd, Population
from jobs.simulator.chance import Floats, Ints, fraction, scrambled, weighted
from jobs.simulator.kinds import RECIPES, Shape, Wave
from jobs.simulator.phrasing import Remarks, Teller, book
from jobs.simulator.records import deletions, records
from udfs.places.tree import WORLD

_GRID = np.linspace(0, 1, 201)
_OUTSIDERS = 0.05  # The share of a local story's posts that come from elsewhere.


class Event(Struct, frozen=True, kw_only=True):
    """The truth about one surge or campaign. Times are epoch seconds."""

    id: str  # The ids of its posts begin with this and a dash.
    kind: str
    fake: bool
    onset: int
    end: int
    region: int
    terms: tuple[str, ...]  # A trend that is named by one of these is this event.
    category: str | None
    size: int  # About how many posts it has.
    story: str
    names: tuple[str, str]
    ring: int  # Campaigns with the same number use the same accounts.


def minutes_of(kind: str) -> float:
    """How long a kind of event lasts on a busy network."""
    return max(wave.after + wave.minutes for wave in RECIPES[kind].waves)


class Unfolding:
    """An event under way, asked for its posts one span of time after another."""

    def __init__(self, event: Event, population: Population, remarks: Remarks | None) -> None:
        self.event = event
        self._population = population
        self._rng = np.random.default_rng([event.onset, event.ring])
        self._teller = Teller(book().stories[event.story], event.names, remarks)
        self._made = 0
        self._originals: dict[Wave, pl.DataFrame] = {}
        world = population.world
        everywhere = world.share * np.where(world.language == 0, 1, 0.2)  # It is told in English.
        local = 0 if event.region == WORLD else 1 - _OUTSIDERS
        self._homes = local * world.within(event.region) + (1 - local) * everywhere

    def between(self, start: int, end: int) -> list[pl.DataFrame]:
        frames = []
        for wave in RECIPES[self.event.kind].waves:
            if len(seconds := self._arrivals(wave, start, end)):
                posts = self._posts(wave, seconds)
                gone = posts.filter(self._rng.random(len(posts)) < wave.deleted)
                # Half of such deletions come between 30 and 110 seconds after the post.
                delays = self._rng.lognormal(np.log(57), 0.96, len(gone))
                frames += [records(posts), deletions(gone, delays)]
        return frames

    def _size(self, wave: Wave) -> float:
        return self.event.size * wave.size / sum(w.size for w in RECIPES[self.event.kind].waves)

    def _arrivals(self, wave: Wave, start: int, end: int) -> Floats:
        event = self.event
        minute = (event.end - event.onset) / minutes_of(event.kind)
        moments = event.onset + (wave.after + wave.minutes * _GRID) * minute
        done = _cumulative(wave.shape)
        low, high = np.interp([start, end], moments, done)
        count = self._rng.poisson(self._size(wave) * (high - low))
        seconds = np.interp(np.sort(self._rng.uniform(low, high, count)), done, moments)
        return np.asarray(seconds.clip(start, end - 0.001))

    def _posts(self, wave: Wave, seconds: Floats) -> pl.DataFrame:
        count = len(seconds)
        serials = np.arange(self._made, self._made + count)
        self._made += count
        posts = self._population.columns(self._crowd(wave, seconds, serials)).with_columns(
            time=(seconds * 1000).astype(np.int64),
            id=f"{self.event.id}-" + pl.Series(serials).cast(pl.String),
            text=pl.Series(self._teller.write(wave.voice, count)),
            lang=pl.lit("en"),
        )
        return self._with_reposts(wave, posts)

    def _with_reposts(self, wave: Wave, posts: pl.DataFrame) -> pl.DataFrame:
        """Turn a share of the posts into reposts, mostly of the wave's earliest originals."""
        is_repost = self._rng.random(len(posts)) < wave.reposts
        is_repost[0] &= wave in self._originals
        own = posts.filter(~is_repost).select("id", "text")
        earlier = self._originals.get(wave, own.clear())
        originals = self._originals[wave] = pl.concat([earlier, own]).head(200)
        known = np.minimum(len(earlier) + np.cumsum(~is_repost), len(originals))
        chosen = originals[(known * self._rng.random(len(posts)) ** 2).astype(np.int64)]
        repost = pl.when(pl.Series(is_repost))
        return posts.with_columns(
            text=repost.then(chosen["text"]).otherwise("text"), repost_of=repost.then(chosen["id"])
        )

    def _crowd(self, wave: Wave, seconds: Floats, serials: Ints) -> Crowd:
        size = self._size(wave)
        if wave.ring is None:
            homes = weighted(self._rng, len(seconds), self._homes)
            crowd = self._population.residents(self._rng, homes, at_least=5 * size)
            return self._population.with_newcomers(self._rng, crowd, seconds, wave.newcomers)
        members = serials % max(1, round(size / wave.posts_each))
        number = scrambled(members + (self.event.ring << 28), int(wave.ring) << 24)
        shares = np.cumsum(self._homes)
        homes = np.searchsorted(shares, fraction(number, 10) * shares[-1])
        batch = self.event.onset - 3600 * (3 + self.event.ring % 40)  # Made within two hours.
        joined = batch + (7200 * fraction(number, 11)).astype(np.int64)
        return Crowd(number, homes, np.full_like(homes, wave.ring), joined)


def _cumulative(shape: Shape) -> Floats:
    """The share of a wave's posts that is out by each point of the grid."""
    rate = np.interp(_GRID, *np.array(shape).T)
    done = np.concatenate([[0], np.cumsum(rate[1:] + rate[:-1])])
    return np.asarray(done / done[-1])
