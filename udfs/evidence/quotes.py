"""Which of a surge's posts to show, and the one line that says what happened."""

from collections.abc import Sequence

import numpy as np
import regex

from udfs.compiled import Array, compiled
from udfs.evidence.witness import Witness, facts_of, likeness
from udfs.ranking.board import Quote
from udfs.topics.breaks import as_written
from udfs.topics.vocabulary import has_profanity

MOST_QUOTES = 50
_LONGEST_CONTEXT = 200
_CLUTTER = regex.compile(r"^(RT\s+)?(@\S+\s+)+|\b(https?:|pic\.twitter\.com)\S*|\bhtt?p?s?…|\p{Cc}")


def most_telling(witnesses: Sequence[Witness]) -> list[Witness]:
    """Best first: most like the others, informative and trusted, and unlike those before it."""
    shown = [w for w in witnesses if w.text and not w.sensitive]
    if not shown:
        return []
    facts = facts_of(shown)
    alike = np.empty((len(shown), len(shown)), np.float32)
    _compare(facts, alike)
    is_same = alike > 0.8
    typical = ((alike * ~is_same).sum(axis=1) + np.log(is_same.sum(axis=1))) / len(shown) + 0.01
    merit = typical * np.minimum(facts["words"], 8) * facts["weight"]
    chosen: list[Witness] = []
    taken = np.zeros(len(shown), np.bool_)
    for best in np.argsort(-merit, kind="stable"):
        if not taken[best]:
            chosen.append(shown[best])
            taken |= alike[best] > 0.6
    return chosen[:MOST_QUOTES]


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
    if facts_of([witness])["weight"] < 0.5 or len(line) < 10 or has_profanity(witness.text):
        return None
    if len(line) > _LONGEST_CONTEXT:
        return line[: _LONGEST_CONTEXT - 1].rsplit(" ", 1)[0] + "…"
    return line
