"""A story's name: its leading topic, grown to the whole phrase that people use."""

from pathlib import Path

import numpy as np
from msgspec import Struct

from udfs.categories.classifier import categorise
from udfs.evidence.panel import Panel, Use
from udfs.ranking.labels import Label, Sort
from udfs.ranking.phrases import whole_phrase
from udfs.topics import entities
from udfs.topics.breaks import as_written
from udfs.topics.entities import Parse

_PARSED_POSTS = 5
_CLASSIFIED_POSTS = 20


class Gloss(Struct):
    """What the models make of a topic. They are slow, so a gloss serves all of a shard."""

    tick: int
    witnesses: int
    parse: Parse
    category: str | None


def gloss(topic: int, label: Label, witnesses: Panel, tick: int, model: Path) -> Gloss:
    distinct = _distinct(witnesses.only(np.array([bool(w.text) for w in witnesses], np.bool_)))
    texts = [as_written(w.text) for w in distinct.only(slice(-_CLASSIFIED_POSTS, None))]
    parse = Parse()
    if label.lang in ("en", None) and label.sort not in (Sort.TAG, Sort.MENTION):
        uses = zip(distinct, distinct.uses_of(topic), strict=True)
        in_text = [(w.text, start, end) for w, (_, start, end) in uses if end <= len(w.text)]
        if sample := sorted(in_text, key=_reads_as_prose)[-_PARSED_POSTS:]:
            parse = entities.parse([(text[:400], a, b) for text, a, b in sample], model)
    name = whole_name(topic, label, distinct, parse)
    return Gloss(tick, len(witnesses), parse, categorise(name, texts))


def whole_name(topic: int, label: Label, witnesses: Panel, parse: Parse) -> str:
    if label.sort in (Sort.TAG, Sort.MENTION):
        return label.spellings[0]
    return whole_phrase(label, _distinct(witnesses).uses_of(topic), parse.phrases)


def _distinct(witnesses: Panel) -> Panel:
    """A text that was reposted a thousand times is still one person's wording."""
    return witnesses.only([*{(w.text, w.given): n for n, w in enumerate(witnesses)}.values()])


def _reads_as_prose(use: Use) -> int:
    return min(sum(word.islower() for word in use[0].split()), 12)
