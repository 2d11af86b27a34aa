"""spaCy's reading of a few posts. It is the only module that imports spaCy."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from spacy.language import Language

_ENTITIES = {
    "PERSON": "person",
    "ORG": "organisation",
    "NORP": "organisation",
    "GPE": "place",
    "LOC": "place",
    "FAC": "place",
    "EVENT": "event",
    "WORK_OF_ART": "work",
    "PRODUCT": "product",
}


class Parse(Struct):
    is_noun: bool = True
    entity: str | None = None
    phrases: list[str] = []  # The whole names that the topic was part of.


def parse(mentions: Sequence[tuple[str, int, int]], model: Path) -> Parse:
    """`mentions` are English texts, each with the start and end of the topic in it."""
    nouns, kinds, phrases = 0, Counter[str](), []
    docs = _pipeline(model).pipe(text for text, _, _ in mentions)
    for doc, (_, start, end) in zip(docs, mentions, strict=True):
        span = doc.char_span(start, end, alignment_mode="expand")
        nouns += bool(span and _is_noun_phrase([token.tag_ for token in span]))
        for entity in doc.ents:
            if entity.start_char <= start and end <= entity.end_char and entity.label_ in _ENTITIES:
                kinds[_ENTITIES[entity.label_]] += 1
                phrases.append(entity.text)
    is_entity = 3 * kinds.total() >= len(mentions)
    return Parse(
        is_noun=2 * nouns > len(mentions),
        entity=kinds.most_common(1)[0][0] if is_entity else None,
        phrases=sorted(set(phrases)),
    )


def _is_noun_phrase(tags: list[str]) -> bool:
    return tags[-1].startswith("NN") and all(tag.startswith(("NN", "JJ", "HYPH")) for tag in tags)


@cache
def _pipeline(model: Path) -> Language:
    import spacy  # Takes over a second, and is not needed until something surges.
    from thinc.api import use_ops

    with use_ops("numpy", use_blis=False):  # BLIS has no kernels for newer processors.
        return spacy.load(model, exclude=["parser", "senter", "attribute_ruler", "lemmatizer"])
