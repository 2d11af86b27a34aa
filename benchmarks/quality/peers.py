"""Other ways to pick trends, each re-implemented for the world's board.

All are given the same help: single words and hashtags without stop words, a floor of five posts
in place of fixed floors that would empty a small stream, and averages corrected for a cold start.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Protocol

import numpy as np
import polars as pl
import wordfreq
from numpy.typing import NDArray

from benchmarks.quality.listing import TOP, Listing, Row
from jobs.simulator.world import LANGUAGES
from udfs.clock import DAY, HOUR, MINUTE, MS_PER_TICK, SECONDS_PER_TICK, end_of
from udfs.posts.record import Kind

Counts = NDArray[np.float64]
FLOOR = 5
_TOKEN = r"[#@$]?[\p{L}\p{M}\d_]+(?:-\p{L}+)?"


class Mentions:
    """Posts and accounts for each topic in each tick: all that the peers need of a stream."""

    def __init__(self) -> None:
        self._parts: list[pl.DataFrame] = []
        self._posts: dict[int, int] = {}

    def tap(self, frames: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
        """Count the frames as they pass."""
        for frame in frames:
            posts = frame.filter(pl.col("kind") == int(Kind.POST))
            posts = posts.with_columns(tick=(pl.col("time") // MS_PER_TICK).cast(pl.Int32))
            self._posts.update(posts["tick"].value_counts().iter_rows())
            self._parts.append(_counted(posts))
            yield frame

    def listings(self, until: int | None = None) -> dict[str, Listing]:
        """Each peer's board at its own refresh period, and at the product's."""
        table = _worth_scoring(pl.concat(self._parts))
        names = table["topic"].unique().sort()
        table = table.with_columns(pl.col("topic").rank("dense") - 1)
        by_tick = {key[0]: part.to_numpy().T for key, part in table.group_by("tick")}
        first, last = min(self._posts), max(self._posts)
        pace = sum(self._posts.values()) / (last - first + 1)
        last = min(last, until // SECONDS_PER_TICK) if until else last
        peers = _peers(len(names), pace)
        row_of = cache(lambda topic: Row(names[topic], names[topic]))
        often, own = ({name: Listing() for name in peers} for _ in range(2))
        for tick in range(first, last + 1):
            posts, accounts = np.zeros((2, len(names)))
            if tick in by_tick:
                _, topics, posts[topics], accounts[topics] = by_tick[tick]
            for name, peer in peers.items():
                best = _best(peer.scores(tick, posts, accounts, self._posts.get(tick, 0)))
                rows = [row_of(topic) for topic in best]
                often[name].show(end_of(tick), rows)
                if (tick + 1) % peer.refresh == 0:
                    own[name].show(end_of(tick), rows)
        return {f"{name}, own period": own[name] for name in peers} | {
            f"{name}, every {SECONDS_PER_TICK} s": often[name] for name in peers
        }


class Peer(Protocol):
    refresh: int  # Ticks.

    def scores(self, tick: int, posts: Counts, accounts: Counts, total: int) -> Counts:
        """Take in a tick. A topic that should not be listed scores 0."""


class Window:
    """The sum over the last so many ticks."""

    def __init__(self, topics: int, ticks: int) -> None:
        self._ticks = ticks
        self._recent: deque[tuple[NDArray[np.intp], Counts]] = deque()
        self._sum = np.zeros(topics)

    def add(self, counts: Counts) -> Counts:
        seen = np.flatnonzero(counts)
        self._recent.append((seen, counts[seen]))
        self._sum += counts
        if len(self._recent) > self._ticks:
            seen, old = self._recent.popleft()
            self._sum[seen] -= old
        return self._sum


class Average:
    """An exponential moving average that is not dragged down by starting from nothing."""

    def __init__(self, topics: int, alpha: float) -> None:
        self._alpha = alpha
        self._steps = 0
        self.mean = np.zeros(topics)
        self.variance = np.zeros(topics)

    def add(self, values: Counts) -> None:
        self._steps += 1
        alpha = self._alpha / (1 - (1 - self._alpha) ** self._steps)
        change = values - self.mean
        self.mean = self.mean + alpha * change
        self.variance = (1 - alpha) * (self.variance + alpha * change**2)


class RawCounts:
    """The most posts in five minutes."""

    refresh = MINUTE

    def __init__(self, topics: int) -> None:
        self._window = Window(topics, 5 * MINUTE)

    def scores(self, tick: int, posts: Counts, accounts: Counts, total: int) -> Counts:
        recent = self._window.add(posts)
        return np.where(recent >= FLOOR, recent, 0)


class VelocityRatio:
    """(v - b) / max(b, 1) a minute: v over five minutes, b its average with alpha 0.1.

    A topic must score 1, which is to double, so that the board is not always full.
    """

    refresh = MINUTE

    def __init__(self, topics: int) -> None:
        self._window = Window(topics, 5 * MINUTE)
        self._baseline = Average(topics, alpha=0.1)
        self._ticks = 0

    def scores(self, tick: int, posts: Counts, accounts: Counts, total: int) -> Counts:
        velocity = self._window.add(posts) / 5
        self._ticks += 1
        if self._ticks % (5 * MINUTE) == 0:
            self._baseline.add(velocity)
        score = (velocity - self._baseline.mean) / np.maximum(self._baseline.mean, 1)
        return np.where((score >= 1) & (self._ticks >= 5 * MINUTE), score, 0)


class TwoHalfLives:
    """(recent + 5) / (baseline + 5) a minute, with half-lives of 5 and 60 minutes, from 1.5."""

    refresh = MINUTE

    def __init__(self, topics: int) -> None:
        self._recent = Average(topics, _alpha(5 * MINUTE))
        self._baseline = Average(topics, _alpha(HOUR))

    def scores(self, tick: int, posts: Counts, accounts: Counts, total: int) -> Counts:
        self._recent.add(posts * MINUTE)
        self._baseline.add(posts * MINUTE)
        score = (self._recent.mean + 5) / (self._baseline.mean + 5)
        return np.where(score >= 1.5, score, 0)


class Mastodon:
    """(today - yesterday)² / yesterday in accounts, the peak halving every four hours.

    Mastodon scores hashtags alone; here it has words too, or it could find few of the events.
    """

    refresh = 5 * MINUTE

    def __init__(self, topics: int) -> None:
        self._today, self._yesterday, self._peak, self._decayed = np.zeros((4, topics))
        self._peak_tick = np.zeros(topics)

    def scores(self, tick: int, posts: Counts, accounts: Counts, total: int) -> Counts:
        if tick % DAY == 0:
            self._yesterday, self._today = self._today, np.zeros_like(accounts)
        self._today += accounts
        expected = np.maximum(self._yesterday, 1)
        score = np.maximum(self._today - expected, 0) ** 2 / expected * (self._today >= FLOOR)
        self._peak[self._peak_tick < tick - 2 * DAY] = 0
        higher = score > self._peak
        self._peak[higher], self._peak_tick[higher] = score[higher], tick
        self._decayed = np.where(higher, score, self._decayed * (1 - _alpha(4 * HOUR)))
        return np.where((self._decayed >= 1) & (self._peak > 0), self._decayed, 0)


class SigniTrend:
    """(x - max(mean, β)) / (deviation + β) from 3, where x is a topic's share of an epoch's posts.

    An epoch is a minute, or as long as 100 posts take; the half-life is 10 epochs; and β, the
    noise level, is two posts in an epoch or 0.05%.
    """

    def __init__(self, topics: int, posts_a_tick: float) -> None:
        self.refresh = MINUTE * max(1, round(100 / posts_a_tick / MINUTE))
        self._window = Window(topics, self.refresh)
        self._total = Window(1, self.refresh)
        self._history = Average(topics, _alpha(10))
        self._epochs = 0

    def scores(self, tick: int, posts: Counts, accounts: Counts, total: int) -> Counts:
        recent = self._window.add(posts)
        size = max(1, self._total.add(np.array([float(total)]))[0])
        share, noise, history = recent / size, max(2 / size, 0.0005), self._history
        score = (share - np.maximum(history.mean, noise)) / (np.sqrt(history.variance) + noise)
        listed = (score >= 3) & (recent >= FLOOR) & (self._epochs >= 3)
        if (tick + 1) % self.refresh == 0:
            history.add(share)
            self._epochs += 1
        return np.where(listed, score, 0)


def _peers(topics: int, posts_a_tick: float) -> dict[str, Peer]:
    return {
        "raw counts": RawCounts(topics),
        "velocity ratio": VelocityRatio(topics),
        "two half-lives": TwoHalfLives(topics),
        "Mastodon": Mastodon(topics),
        "SigniTrend": SigniTrend(topics, posts_a_tick),
    }


def _worth_scoring(table: pl.DataFrame) -> pl.DataFrame:
    """Without the topics that cannot reach the floor, even in a window that spans midnight."""
    daily = table.group_by("topic", pl.col("tick") // DAY).agg(pl.col("posts").sum())
    topics = daily.group_by("topic").agg(pl.col("posts").top_k(2).sum())
    return table.join(topics.filter(pl.col("posts") >= FLOOR), on="topic", how="semi")


def _alpha(half_life: float) -> float:
    return float(1 - 0.5 ** (1 / half_life))


def _best(scores: Counts) -> list[int]:
    listed = np.flatnonzero(scores > 0)
    return list(listed[np.argsort(-scores[listed], kind="stable")[:TOP]].tolist())


def _counted(posts: pl.DataFrame) -> pl.DataFrame:
    """An account counts once a day for a topic, as far as one frame can tell."""
    text = pl.col("text").str.replace_all(r"https?://\S+", " ").str.to_lowercase()
    mentions = (
        posts.select("tick", pl.col("author").hash(), topic=text.str.extract_all(_TOKEN))
        .with_row_index("post")
        .explode("topic")
        .filter(pl.col("topic").str.len_chars() > 2, ~pl.col("topic").is_in(stop_words()))
        .with_columns(identity=pl.col("topic").hash())
        .filter((pl.col("identity") ^ pl.col("post").hash()).is_first_distinct())
    )
    voice = pl.col("identity") ^ pl.col("author") ^ (pl.col("tick") // DAY).hash()
    return (
        mentions.with_columns(is_new=voice.is_first_distinct())
        .group_by("tick", "topic")
        .agg(posts=pl.len().cast(pl.Int32), accounts=pl.col("is_new").sum().cast(pl.Int32))
    )


@cache
def stop_words() -> list[str]:
    return [word for language in LANGUAGES for word in wordfreq.top_n_list(language, 150, "small")]
