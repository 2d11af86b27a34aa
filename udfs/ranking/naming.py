"""A story's name: its leading topic, grown to the whole phrase that people use."""

from collections import Counter
from pathlib import Path

import numpy as np
import regex
from msgspec import Struct

from udfs.categories.classifier import categorise
from udfs.evidence.panel import Panel, Use
from udfs.ranking.labels import Label, Sort
from udfs.topics import entities, vocabulary
from udfs.topics.breaks import WORD_BREAK, as_written
from udfs.topics.entities import Parse

_PARSED_POSTS = 5
_CLASSIFIED_POSTS = 20
_MOST_WORDS = 4
_WORD = r"[\p{L}\p{M}\p{N}]+"
_WORD_BEFORE = regex.compile(rf"(?r)(?<![#@$/'’\w]){_WORD}[ \-{WORD_BREAK}]$")
_WORD_AFTER = regex.compile(rf"[ \-{WORD_BREAK}]{_WORD}(?![:/'’…]\S|\w)")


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
    distinct = _distinct(witnesses)
    spans = distinct.uses_of(topic)
    name = label.spellings[0]
    for _ in range((_MOST_WORDS if label.is_name else 2) - len(vocabulary.words_in(name))):
        if not (grown := _grow(spans, label, len(distinct), parse)):
            break
        spans = grown
        forms = Counter(text[start:end] for text, start, end in spans)
        longer = forms.most_common(1)[0][0]
        words = vocabulary.words_in(longer)
        if not any(_is_glue(word, label) for word in (words[0], words[-1])):
            name = as_written(longer)
    return name


def _grow(spans: list[Use], label: Label, posts: int, parse: Parse) -> list[Use]:
    """The spans with one more word, if enough of them have the same word beside them."""
    options: dict[str, list[Use]] = {}
    for text, start, end in spans:
        if before := _WORD_BEFORE.search(text, max(start - 40, 0), start):
            options.setdefault(f"{before[0][:-1].casefold()}<", []).append(
                (text, before.start(), end)
            )
        if after := _WORD_AFTER.match(text, end):
            options.setdefault(f">{after[0][1:].casefold()}", []).append((text, start, after.end()))
    for grown in sorted(options.values(), key=len, reverse=True)[:3]:
        form = Counter(text[start:end] for text, start, end in grown).most_common(1)[0][0]
        if _is_one_phrase(form, len(grown), posts, label, parse):
            return grown
    return []


def _is_one_phrase(form: str, uses: int, posts: int, label: Label, parse: Parse) -> bool:
    words = vocabulary.words_in(form)
    if any(vocabulary.is_filler(word, label.lang) for word in words):
        return False
    is_entity = any(form in phrase for phrase in parse.phrases)
    if label.sort != Sort.PROPER:
        return uses >= 3 and uses >= 0.7 * posts
    if all(word[0].isupper() and not word.isupper() for word in (words[0], words[-1])):
        is_attested = uses >= 2 or is_entity or label.lang not in ("en", None)
        return is_attested and uses >= (0.2 if is_entity else 0.4) * posts
    return is_entity and uses >= 0.5 * posts


def _is_glue(word: str, label: Label) -> bool:
    """A word that may stand inside a name, as in "Bank of Spain", but not at its edge."""
    if word[0].isupper() and not word.isupper():
        return vocabulary.commonness(word, label.lang) >= 6.4 and label.lang in ("en", None)
    return vocabulary.is_grammar(word, label.lang) or len(word) == 1


def _distinct(witnesses: Panel) -> Panel:
    """A text that was reposted a thousand times is still one person's wording."""
    return witnesses.only([*{(w.text, w.given): n for n, w in enumerate(witnesses)}.values()])


def _reads_as_prose(use: Use) -> int:
    return min(sum(word.islower() for word in use[0].split()), 12)
