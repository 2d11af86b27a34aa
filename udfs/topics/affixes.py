"""Case endings and particles that are written onto a noun, so that its forms count as one topic.

A key must not depend on a post's language, so these go by script. Like an English singular, the
stem need not be a word: Москва, Москве and Москву are all москв.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SHORTEST_STEM = 4  # In folded letters, of which a Korean syllable has two or three.

_CYRILLIC = "а е и о у ы ю я ь й і ї є ом ем ам ям ым им ах ях ых их ог ег"
_KOREAN = "이 가 은 는 을 를 의 에 도 만 와 과 로 랑 들 님 으로 에서 에게 한테 부터 까지 보다 처럼"
_HEBREW = "ו ה ב ל מ ש כ"
_ARABIC = "و ب ل ال"
_FIRST, _LAST = 0x300, 0x11FF  # The letters of all four lie between these.


def _table(affixes: str, step: int) -> NDArray[np.int32]:
    """A row for each, longest first: its letters from the word's edge inwards, then zeros."""
    spelt = [unicodedata.normalize("NFKD", affix)[::step] for affix in affixes.split()]
    spelt.sort(key=len, reverse=True)
    return np.array(
        [[*map(ord, affix.ljust(len(spelt[0]) + 1, "\0"))] for affix in spelt], np.int32
    )


PREFIXES = _table(f"{_HEBREW} {_ARABIC}", 1)
ENDINGS = _table(f"{_CYRILLIC} {_KOREAN}", -1)


def affixed(
    letters: Sequence[int], edge: int, step: int, length: int, affixes: NDArray[np.int32]
) -> int:
    """How many of a word's `length` letters, from `edge` by `step`, are one affix upon another."""
    cut = row = 0
    while row < len(affixes) and length > SHORTEST_STEM and _FIRST <= letters[edge] <= _LAST:
        end = cut
        while (
            end < length - SHORTEST_STEM and affixes[row, end - cut] == letters[edge + step * end]
        ):
            end += 1
        cut, row = (cut, row + 1) if affixes[row, end - cut] else (end, 0)
    return cut
