"""Outside signals, matched to topics. They inform people, and never list a topic."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

import mmh3
from msgspec import Struct
from msgspec.structs import replace

from serving.boards.snapshot import Snapshot
from serving.moderation.terms import name_key, spaced, words_of
from serving.shapes import moment
from serving.shelves import Signal
from sinks.redis.shelves import Shelf
from udfs.ranking.board import Trend

SIGNALS_KEPT = 2000
SIGNAL_SECONDS = 24 * 3600
LONGEST_PHRASE = 8  # Words; or characters, in a script with no spaces.
SHOWN = 5


class Coverage(Struct):
    title: str
    url: str
    source: str
    published_at: datetime


def add_signals(shelf: Shelf[Signal], signals: Iterable[Signal], now: float) -> None:
    """Keep the newest of the last day. A signal that is seen again keeps its first time."""
    stored = shelf.load()
    every = {_id_of(s): replace(s, at=min(s.at, now)) for s in signals} | dict(stored)
    recent = (name for name, signal in every.items() if signal.at > now - SIGNAL_SECONDS)
    kept = set(sorted(recent, key=lambda name: -every[name].at)[:SIGNALS_KEPT])
    shelf.put({name: every[name] for name in kept - stored.keys()})
    shelf.remove(stored.keys() - kept)


def coverage_of(trend: Trend, snapshot: Snapshot) -> list[Coverage]:
    """Signals whose title has the trend's name, or an alias of several words. Newest first."""
    phrases = (alias for alias in trend.aliases if " " in spaced(alias))
    keys = set(map(name_key, (trend.name, *phrases)))
    matches = [
        signal
        for signal in snapshot.signals.values()
        if not keys.isdisjoint(_phrases(signal.title))
        if signal.at > snapshot.now - SIGNAL_SECONDS
        if not any(map(snapshot.editor.rules.hides, (signal.title, signal.source, signal.url)))
    ]
    matches.sort(key=lambda signal: -signal.at)
    return [Coverage(s.title, s.url, s.source, moment(s.at)) for s in matches[:SHOWN]]


def _id_of(signal: Signal) -> str:
    return mmh3.hash_bytes(f"{signal.url} {signal.title}").hex()


@lru_cache(maxsize=2 * SIGNALS_KEPT)
def _phrases(title: str) -> frozenset[str]:
    words = words_of(title)
    return frozenset(
        name_key(" ".join(words[start:end]))
        for start in range(len(words))
        for end in range(start + 1, min(start + LONGEST_PHRASE, len(words)) + 1)
    )
