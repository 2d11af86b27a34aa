"""Whether a model's summary says only what the posts say, as far as words can show it."""

from collections.abc import Iterable

import regex

from serving.moderation.terms import name_key, spaced, words_of

LONGEST_SUMMARY = 320

_LINK = regex.compile(r"(?i)\w+://|\w[.。．]\p{Latin}{2,}|\]\(|<\w")
_NUMBER = regex.compile(r"\d+(?:[.,:–-]\d+)*")
_TAG = regex.compile(r"[#@$]\w+")
_SENTENCE = regex.compile(r"(?s).+?(?:(?<!\b\p{Lu}\p{Ll}?)[.!?]+[\"”']?(?=\s|$)|[。！？])")

# Words that open sentences and name nobody. Any other capitalised word is taken for a name.
_OPENERS = """a an the this that these those it its they their he his she her there people fans
users posts many some several most others after as in on at following according because while"""
_NUMBER_WORDS = """two three four five six seven eight nine ten eleven twelve twenty thirty forty
fifty sixty seventy eighty ninety dozen hundred thousand million billion"""
_HARMLESS = frozenset(map(name_key, _OPENERS.split()))
_COUNTS = frozenset(map(name_key, _NUMBER_WORDS.split()))


def first_sentences(reply: str) -> str:
    """Up to two whole sentences. What was cut off in the middle is left out."""
    return "".join(_SENTENCE.findall(" ".join(reply.split()))[:2])


def fault_in(summary: str, sources: Iterable[str]) -> str | None:
    """Why a summary must be dropped, or None."""
    if not 0 < len(summary) <= LONGEST_SUMMARY:
        return "it is not one or two short sentences"
    if _LINK.search(summary):
        return "it has a link"
    text = "\n".join(sources)
    if invented := _claims(summary) - _vocabulary(text):
        return f"no post has {', '.join(sorted(invented))}"
    return None


def _claims(summary: str) -> set[str]:
    """Its names and numbers. In a script with no capitals, any word could be a name."""
    words = words_of(summary)
    names = {name_key(word) for word in words if not word.islower() and word not in "@$"}
    counts = _COUNTS.intersection(map(name_key, words))
    return (names - _HARMLESS) | counts | _tags(summary) | _numbers(summary)


def _vocabulary(text: str) -> set[str]:
    words = words_of(text) + words_of(spaced(text))
    return set(map(name_key, words)) | _tags(text) | _numbers(text)


def _tags(text: str) -> set[str]:
    return set(map(name_key, _TAG.findall(text)))


def _numbers(text: str) -> set[str]:
    return {number.replace("–", "-") for number in _NUMBER.findall(text)}
