"""Planted events as targets, and a background of real text to plant them in."""

import random
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import polars as pl

from benchmarks.quality import known
from benchmarks.quality.listing import Target, folded
from benchmarks.quality.peers import stop_words
from jobs.simulator.events import Event
from jobs.simulator.phrasing import Remarks, book
from jobs.simulator.stream import Plan, Simulation
from udfs.posts.record import Kind

_GRACE = 300  # Seconds after an event's last post in which listing it still counts.


def target_of(event: Event) -> Target:
    return Target(event.terms, event.onset, event.end + _GRACE, _words_of(event.story))


@cache
def _words_of(title: str) -> frozenset[str]:
    """The words of one story that no other story uses."""
    others = {word for name in book().stories if name != title for word in _claimed(name)}
    return frozenset(_claimed(title) - others - {*map(folded, stop_words())})


def _claimed(title: str) -> set[str]:
    return {*map(folded, re.findall(r"[\w-]+", " ".join(book().stories[title].claims)))}


def over_real_text(plan: Plan, events: list[Event], data: Path) -> Iterable[pl.DataFrame]:
    """Simulated accounts and times, which post real texts and react in real words."""
    corpus = _corpus(data)
    posts = pl.concat(Simulation(plan, events=[]).frames())
    drawn = corpus[posts["text"].hash() % len(corpus)]  # A repost stays a copy of its original.
    is_post = pl.col("kind") == int(Kind.POST)
    posts = posts.with_columns(
        pl.when(is_post).then(drawn[name]).alias(name) for name in drawn.columns
    )
    return Simulation(plan, events).over(posts, _remarks(data))


@cache
def _corpus(data: Path) -> pl.DataFrame:
    names = (known.SAMPLE, known.AIRLINES, known.SWANSEA, known.CLASICO)
    posts = pl.concat(known.records(data / name) for name in names)
    posts = posts.filter(pl.col("kind") == int(Kind.POST)).select("text", "lang")
    return posts.unique("text", maintain_order=True)


@cache
def _remarks(data: Path) -> Remarks:
    english = _corpus(data).filter(pl.col("lang").fill_null("en") == "en")["text"]
    plain = english.str.replace_all(r"https?://\S+|[@#]\S+|\bRT\b", "").unique(maintain_order=True)
    texts = [words for text in plain if len(words := text.split()) >= 4]

    def remark(chance: random.Random) -> str:
        words, length = chance.choice(texts), chance.randint(4, 12)
        start = chance.randint(0, max(0, len(words) - length))
        return " ".join(words[start : start + length])

    return remark
