"""Case endings and particles that are written onto a noun, so that its forms count as one topic.

A key must not depend on a post's language, so these go by script. Like an English singular, the
stem need not be a word: Москва, Москве and Москву are all москв.
"""

import unicodedata
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

SHORTEST_STEM = 4  # In folded letters, of which a Korean syllable has two or three.

# Read from the edge, none may be the beginning of another.
_CYRILLIC = "а е и о у ы ю я ь й і ї є ом ем ам ям ым им ах ях ых их ог ег"
_KOREAN = "이 가 은 는 을 를 의 에 도 만 와 과 로 랑 들 님 으 에서 에게 한테 부터 까지 보다 처럼"
_HEBREW = "ו ה ב ל מ ש כ"
_ARABIC = "و ب ل ال"
_LETTERS = 0x1200  # Those of all four lie below this.
_NO_AFFIX, _ROOT = 0, 1


def _trie(affixes: str, step: int) -> NDArray[np.uint8]:
    """By node and letter, the next node, from a word's edge inwards. An affix ends at the root."""
    spelt = [unicodedata.normalize("NFKD", affix)[::step] for affix in affixes.split()]
    beginnings = sorted({affix[:end] for affix in spelt for end in range(len(affix))})
    nodes = {beginning: node for node, beginning in enumerate(beginnings, _ROOT)}
    trie = np.full((len(nodes) + 1, _LETTERS + 1), _NO_AFFIX, np.uint8)
    for path in [*beginnings[1:], *spelt]:
        trie[nodes[path[:-1]], ord(path[-1])] = nodes.get(path, _ROOT)
    return trie


PREFIXES = _trie(f"{_HEBREW} {_ARABIC}", 1)
ENDINGS = _trie(f"{_CYRILLIC} {_KOREAN}", -1)


def affixed(
    letters: Sequence[int], edge: int, step: int, length: int, trie: NDArray[np.uint8]
) -> int:
    """How many of a word's `length` letters, from `edge` by `step`, are one affix upon another."""
    cut, node = 0, _ROOT
    for at in range(length - SHORTEST_STEM):
        node = trie[node, min(letters[edge + step * at], _LETTERS)]
        if node == _NO_AFFIX:
            break
        if node == _ROOT:
            cut = at + 1
    return cut
