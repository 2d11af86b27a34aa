"""What a topic is called, going by the posts behind it, and how good a name that is."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache

import regex
from msgspec import Struct

from udfs.evidence.panel import Panel, Use
from udfs.topics import grammar, languages, vocabulary
from udfs.topics.breaks import as_written
from udfs.topics.spelling import fold, key_of

_ADDRESSEES = re.compile(r'(?:[\s.“"]|\b[RM]T\b|[@＠][\w.-]+:?)*')
_CREDITED = re.compile(r"(?:\b(?:[RM]T|via|cc|h/t):?|[(|–—-])\s*$", re.IGNORECASE)
_NAME_BEFORE = regex.compile(r"(?r)(?<![#@$\w])\p{Lu}\p{Ll}+ $")
_NAME_AFTER = regex.compile(r" \p{Lu}\p{Ll}+\b")
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_WORDINGS = 24  # The newest distinct texts, which say how it is written.


class Sort(IntEnum):
    UNFIT = 0
    COMMON = 1  # goal, power cut
    MENTION = 2
    RARE = 3  # fleek, hat-trick
    TAG = 4
    PROPER = 5


class Label(Struct, gc=False):
    spellings: list[str] = []  # The one that most accounts use is first.
    sort: Sort = Sort.UNFIT
    lang: str | None = None
    stem: str = ""  # Shared by its spellings with and without accents.
    spelt_out: str = ""  # Shared by Müller and Mueller.
    is_name: bool = False
    is_loose_phrase: bool = False  # Two words that may only happen to stand side by side.
    is_coinage: bool = False  # In no dictionary, so no tagger can say whether it is a noun.
    wholes: list[int] = []  # For a known word such as "United", the names that it is a part of.
    core: str = ""  # The stem of a proper name's rarest word.


def label(topic: int, witnesses: Panel) -> Label:
    uses, forms = witnesses.uses_of(topic), Counter[str]()
    for form, count in Counter([text[start:end] for text, start, end in uses]).items():
        forms[_unstretched(form)] += count
    common = _common(forms)
    language = Counter([w.language for w in witnesses]).most_common(1)[0][0]
    lang = languages.code_of(language)
    spellings = list(dict.fromkeys(map(as_written, common)))
    wordings = list(dict.fromkeys(uses))[-_WORDINGS:]
    sort = _sort_of(common[0], lang, wordings)
    is_name, is_proper = sort >= Sort.TAG, sort == Sort.PROPER
    is_coinage = vocabulary.commonness(common[0], lang) < 1
    return Label(
        spellings,
        sort,
        lang,
        stem=_stem(spellings[0]),
        spelt_out=_stem(spellings[0].lower().translate(_SPELT_OUT)),
        is_name=is_name,
        is_loose_phrase=not is_name and " " in common[0],
        is_coinage=is_coinage,
        wholes=_wholes(wordings) if is_proper and not is_coinage else [],
        core=_core(common[0], lang) if is_proper else "",
    )


_key = lru_cache(maxsize=10_000)(key_of)
_stem = lru_cache(maxsize=10_000)(fold)
_unstretched = lru_cache(maxsize=10_000)(vocabulary.unstretched)


def _common(forms: Counter[str]) -> list[str]:
    """The commonest spellings. Where particles or case endings vary, the bare word comes first."""
    ranked, uses = forms.most_common(4), forms.total()
    common = [form for form, count in ranked if 10 * count >= uses] or [ranked[0][0]]
    if common[0].isascii() or not common[0].isalpha() or 3 * ranked[0][1] > 2 * uses:
        return common
    bare = min((form for form in forms if form in common[0]), key=len)
    return [bare, *common]


def _sort_of(form: str, lang: str | None, uses: Sequence[Use]) -> Sort:
    if form[0] in "@＠":
        return Sort.MENTION if _is_talked_about(uses) else Sort.UNFIT
    plain, may_be_proper, is_ordinary = _by_dictionary(form, lang)
    return Sort.PROPER if may_be_proper and _is_proper(uses, is_ordinary) else plain


@lru_cache(maxsize=10_000)
def _by_dictionary(form: str, lang: str | None) -> tuple[Sort, bool, bool]:
    """Its sort as plain words, if it may be a name, and if it starts with a known word."""
    words = vocabulary.words_in(form)
    if form[0] in "#＃$":
        return Sort.UNFIT if vocabulary.has_profanity(form) else Sort.TAG, False, False
    fillers = [word for word in words if vocabulary.is_filler(word, lang)]
    says_nothing = all(word in fillers or grammar.is_glue(word) for word in words)
    if says_nothing or not all(map(str.istitle, fillers)) or vocabulary.has_profanity(form):
        return Sort.UNFIT, False, False
    is_grammar = [grammar.is_grammar(word, lang) for word in words]
    is_common = [vocabulary.commonness(word, lang) >= vocabulary.COMMON for word in words]
    starts_ordinary = vocabulary.commonness(words[0], lang) >= vocabulary.ORDINARY
    plain = Sort.COMMON if all(is_common) else Sort.RARE
    is_scrap = len(form) < 3 and form.isascii() and not form.isupper()
    is_unfit = is_grammar[0] or is_grammar[-1] or is_scrap or bool(fillers)
    # Capitals make a name of the commonest words, if there are two: White House, Game 7, May Day.
    may_be_proper = len(words) > 1 or not is_grammar[0]
    return Sort.UNFIT if is_unfit else plain, may_be_proper, starts_ordinary


def _is_proper(uses: Sequence[Use], is_ordinary: bool) -> bool:
    """Whether people give it capitals where neither a sentence's start nor shouting would."""
    capital = lower = 0
    for text, start, end in uses:
        form, before = text[start:end], text[:start].rstrip()
        is_in_sentence = bool(before) and before[-1] not in '.!?:"|'
        if any(map(str.islower, form.replace("-", " ").split())):
            lower += 1
        elif form.lower() != form and (not is_ordinary or (is_in_sentence and not form.isupper())):
            capital += 1
    return capital > lower * (1.2 if is_ordinary else 0.7) and 4 * capital >= len(uses)


def _wholes(uses: Sequence[Use]) -> list[int]:
    """The keys of the commonest longer names that it stands in, if it seldom stands alone."""
    in_capitals = [(text, start, end) for text, start, end in uses if text[start].isupper()]
    wholes, alone = Counter[str](), 0
    for text, start, end in in_capitals:
        before = _NAME_BEFORE.search(text, max(start - 40, 0), start)
        after = _NAME_AFTER.match(text, end)
        if name := before or after:
            wholes[text[min(name.start(), start) : max(name.end(), end)]] += 1
        elif 5 * (alone := alone + 1) > len(in_capitals):
            return []
    return [_key(whole) for whole, _ in wholes.most_common(3)]


@lru_cache(maxsize=10_000)
def _core(name: str, lang: str | None) -> str:
    return fold(min(vocabulary.words_in(name), key=lambda word: vocabulary.commonness(word, lang)))


def _is_talked_about(uses: Sequence[Use]) -> bool:
    return 2 * sum(_is_aside(text[:start], text[end:]) for text, start, end in uses) <= len(uses)


def _is_aside(before: str, after: str) -> bool:
    """Whether a handle is only whom a post answers, credits or quotes."""
    is_speaker = after.lstrip().startswith(": ")
    return is_speaker or bool(_ADDRESSEES.fullmatch(before) or _CREDITED.search(before))
