"""Which of a surge's posts to show, and the one line that says what happened."""

import numpy as np
import regex

from udfs.compiled import Array, compiled
from udfs.evidence.panel import Panel
from udfs.evidence.witness import Witness, likeness
from udfs.ranking.board import Quote
from udfs.topics.breaks import as_written
from udfs.topics.vocabulary import has_profanity
from udfs.trust.conduct import FULL_WEIGHT

MOST_QUOTES = 50
_LONGEST_CONTEXT = 200
_CLUTTER = regex.compile(r"^(RT\s+)?(@\S+\s+)+|\b(https?:|pic\.twitter\.com)\S*|\bhtt?p?s?…|\p{Cc}")


def most_telling(witnesses: Panel) -> list[Witness]:
    """Best first: most like the others, informative and trusted, and unlike those before it."""
    shown = witnesses.only(witnesses.fact("is_quotable"))
    if not shown:
        return []
    facts = shown.facts()
    alike = np.empty((len(shown), len(shown)), np.float32)
    _compare(facts, alike)
    is_same = alike > 0.8
    typical = ((alike * ~is_same).sum(axis=1) + np.log(is_same.sum(axis=1))) / len(shown) + 0.01
    merit = typical * np.minimum(facts["words"], 8) * facts["weight"]
    order = np.argsort(-merit, kind="stable")
    return list(shown.only(order[: _drop_echoes(order, alike)]))


@compiled
def _drop_echoes(order: Array, alike: Array) -> int:
    """Move to the front those that are unlike each one before them, and say how many they are."""
    chosen = 0
    for post in order:
        is_echo = False
        for earlier in order[:chosen]:
            is_echo |= alike[earlier, post] > np.float32(0.6)
        if not is_echo and chosen < MOST_QUOTES:
            order[chosen], chosen = post, chosen + 1
    return chosen


@compiled
def _compare(facts: Array, alike: Array) -> None:
    for one in range(len(facts)):
        for other in range(one + 1):
            alike[one, other] = alike[other, one] = likeness(facts[one], facts[other])


def quote(witness: Witness) -> Quote:
    return Quote(witness.id, witness.handle, as_written(witness.text), witness.time // 1000)


def context_from(witness: Witness) -> str | None:
    """A post's text as one clean line, if it can serve as one."""
    line = " ".join(_CLUTTER.sub(" ", as_written(witness.text)).split())
    if witness.weight < FULL_WEIGHT / 2 or len(line) < 10 or has_profanity(witness.text):
        return None
    if len(line) > _LONGEST_CONTEXT:
        return line[: _LONGEST_CONTEXT - 1].rsplit(" ", 1)[0] + "…"
    return line
