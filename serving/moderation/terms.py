"""Finding a topic, in any spelling, in a name or in running text."""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache

import regex

from udfs.topics.spelling import fold

# In these scripts no space marks where a name ends, so each character counts as a word.
_UNSPACED = (
    r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
)
_SPELT = r"[\p{L}\p{M}\p{N}]"
_WORD = regex.compile(rf"(?V1)[@$]|\+\+|[{_SPELT}&&{_UNSPACED}]\p{{M}}*|[{_SPELT}--{_UNSPACED}]+")

_CAMEL_HUMP = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})")

PATTERN_SECONDS = 0.1


@lru_cache(maxsize=1 << 17)
def name_key(name: str) -> str:
    """What all spellings of a name have in common. A name with no letter or digit is its own."""
    return fold(name) or name.strip()


def words_of(text: str) -> list[str]:
    words: list[str] = _WORD.findall(unicodedata.normalize("NFKC", text))
    return words


def spaced(name: str) -> str:
    """#RIPGrandpa is "#RIP Grandpa"."""
    return str(_CAMEL_HUMP.sub(" ", name))


class Terms:
    """A set of topics and patterns.

    A topic is found as whole words, however they are spaced: "#ScamCoin" is found in "Scam Coins"
    and "$SCAMCOIN", but not in "scamcoinage". One that starts with @ or $ is found only so.
    """

    def __init__(self, topics: Iterable[str], patterns: Iterable[str] = ()) -> None:
        self._keys = frozenset(map(name_key, topics))
        self._beginnings = {key[:end] for key in self._keys for end in range(len(key) + 1)}
        self._patterns = [regex.compile(pattern, regex.IGNORECASE) for pattern in patterns]
        self.found_in = lru_cache(maxsize=1 << 16)(self._found_in)

    def _found_in(self, text: str) -> bool:
        if self._keys and not self._keys.isdisjoint(self._runs(text)):
            return True
        return any(_matches(pattern, text) for pattern in self._patterns)

    def _runs(self, text: str) -> Iterator[str]:
        """The key of each run of words that could be a topic, or could begin one."""
        yield text.strip()
        words = words_of(text)
        for start in range(len(words)):
            for end in range(start + 1, len(words) + 1):
                yield (key := name_key(" ".join(words[start:end])))
                # Folding may have changed the last letter.
                if key.rstrip("+")[:-1] not in self._beginnings:
                    break


def _matches(pattern: regex.Pattern[str], text: str) -> bool:
    try:
        return bool(pattern.search(unicodedata.normalize("NFKC", text), timeout=PATTERN_SECONDS))
    except TimeoutError:
        return True  # What cannot be checked is not shown.
