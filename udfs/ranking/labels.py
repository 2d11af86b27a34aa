"""What a topic is called, going by the posts behind it, and how good a name that is."""

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

from udfs.evidence.witness import Witness
from udfs.topics import languages, vocabulary
from udfs.topics.extract import as_written
from udfs.topics.spelling import fold


class Sort(IntEnum):
    UNFIT = 0
    COMMON = 1  # goal, power cut
    MENTION = 2
    RARE = 3  # fleek, hat-trick
    TAG = 4
    PROPER = 5


class Label(Struct):
    spellings: list[str]  # The one that most accounts use is first.
    sort: Sort
    lang: str | None
    stem: str  # Shared by its spellings with and without accents.


def label(topic: int, witnesses: Sequence[Witness]) -> Label:
    forms = Counter(vocabulary.unstretched(w.spelling_of(topic)) for w in witnesses)
    ranked = [form for form, uses in forms.most_common(4) if 10 * uses >= len(witnesses)]
    ranked = ranked or [forms.most_common(1)[0][0]]
    language = Counter(w.language for w in witnesses).most_common(1)[0][0]
    lang = languages.board_of(languages.region_of(language))[1] or None
    spellings = list(dict.fromkeys(map(as_written, ranked)))
    return Label(spellings, _sort_of(ranked[0], lang, topic, witnesses), lang, fold(spellings[0]))


def _sort_of(form: str, lang: str | None, topic: int, witnesses: Sequence[Witness]) -> Sort:
    words = vocabulary.words_in(form)
    if form[0] in "@＠":
        return Sort.MENTION
    if form[0] in "#＃$":
        return Sort.UNFIT if vocabulary.has_profanity(form) else Sort.TAG
    if not words or any(vocabulary.is_filler(word, lang) for word in words):
        return Sort.UNFIT
    is_grammar = [vocabulary.is_grammar(word, lang) for word in words]
    commonness = [vocabulary.commonness(word, lang) for word in words]
    if _is_proper(topic, witnesses, commonness[0] >= vocabulary.COMMON) and not all(is_grammar):
        return Sort.PROPER
    if is_grammar[0] or is_grammar[-1] or (len(form) < 3 and form.isascii()):
        return Sort.UNFIT
    return Sort.COMMON if min(commonness) >= vocabulary.COMMON else Sort.RARE


def _is_proper(topic: int, witnesses: Sequence[Witness], is_common: bool) -> bool:
    """Whether people give it capitals where neither a sentence's start nor shouting would."""
    capital = lower = 0
    for witness in {w.text: w for w in witnesses}.values():
        start, _ = witness.span_of(topic)
        form, before = witness.spelling_of(topic), witness.text[:start].rstrip()
        is_in_sentence = bool(before) and before[-1] not in '.!?:"|'
        if any(word.islower() for word in vocabulary.words_in(form)):
            lower += 1
        elif form.lower() != form and (not is_common or (is_in_sentence and not form.isupper())):
            capital += 1
    return capital > lower * (1.5 if is_common else 0.7)
