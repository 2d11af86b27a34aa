"""How ordinary a word is, and whether it is fit to name a trend."""

import math
import tomllib
from functools import cache
from importlib.resources import files

import regex

from udfs.topics.spelling import fold_character

COMMON = 4.2  # On the Zipf scale: about the 5,000 commonest words of a language.
ORDINARY = 3.6

_PLAIN_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_WORD = regex.compile(rf"{_PLAIN_WORD.pattern}(?:[&$.]{_PLAIN_WORD.pattern})*(?:\+\+|#)?")
_STRETCHED = regex.compile(r"(\p{L})\1{2,}")
_LAUGHTER = regex.compile(
    r"a?([hjx][aei]+|wk|kw|rs|ks|hue|lo|ха){2,}[hjlk]?|[kwㅋㅎㅠㅜᄏ휴ᅮهخ哈5]{2,}|ه+"
)


def words_in(text: str) -> list[str]:
    """The words of a topic's name. AT&T, U.S and C++ are one each."""
    return list(_WORD.findall(text))


def unstretched(form: str) -> str:
    """Gooool as Gol. A tag, and a short word such as "III", stay as they are."""
    is_word = len(form) > 3 and form.isalpha()
    return str(_STRETCHED.sub(r"\1", form)) if is_word else form


def commonness(word: str, lang: str | None) -> float:
    """The word's Zipf frequency: the logarithm of its uses in a billion words."""
    return math.log10(_frequencies(lang or "en").get(word.casefold(), 1e-9)) + 9


def is_filler(word: str, lang: str | None) -> bool:
    """An interjection, laughter or profanity."""
    lists = _lists()
    unfit = (lists["profanity.any"], lists["filler.any"], lists.get(f"filler.{lang or 'en'}", ()))
    is_listed = any(form in words for form in _plain_forms(word) for words in unfit)
    return is_listed or bool(_LAUGHTER.fullmatch(word.casefold()))


def has_profanity(text: str) -> bool:
    profanity, words = _lists()["profanity.any"], _PLAIN_WORD.findall(text)
    return any(form in profanity for word in words for form in _plain_forms(word))


def _plain_forms(word: str) -> set[str]:
    folded = word.lower() if word.isascii() else "".join(map(fold_character, word))
    if not _STRETCHED.search(folded):
        return {folded}
    return {_STRETCHED.sub(r"\1", folded), _STRETCHED.sub(r"\1\1", folded)}


@cache
def _lists() -> dict[str, frozenset[str]]:
    tables = tomllib.loads((files(__package__) / "unnameable.toml").read_text(encoding="utf-8"))
    return {
        f"{kind}.{lang}": frozenset("".join(map(fold_character, words)).split())
        for kind, table in tables.items()
        for lang, words in table.items()
    }


@cache
def _frequencies(lang: str) -> dict[str, float]:
    import wordfreq  # Slow to import, and not needed until something surges.

    if lang not in wordfreq.available_languages("small"):
        return {}
    return dict(wordfreq.get_frequency_dict(lang, "small"))
