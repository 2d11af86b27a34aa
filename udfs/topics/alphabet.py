"""What the scanner needs to know about each character, as tables."""

import unicodedata

import numpy as np
import regex

from udfs.compiled import Array
from udfs.topics.spelling import fold_character

LETTER = 1  # Marks too: Hindi and Thai words are full of them.
DIGIT = 2
UPPER = 4
IN_TAG = 8  # Not a letter, but part of a hashtag.
SPACE = 16
UNSPACED = 32  # Of a script that is written without spaces.
HIRAGANA = 64
LATIN = 128

CHARACTERS = 0x32400  # The last letter in Unicode lies below this.
LONGEST_FOLD = 4
_TSHEG = 0x0F0B  # Punctuation to Unicode, but part of a Tibetan word's spelling.

UNSPACED_SCRIPTS = (
    r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ーｰﾞﾟ\u3099\u309a"
)
TAG_PUNCTUATION = "_\u200c\u200d\ua67e\u05be\u05f3\u05f4～〜゛゜゠・〃\u0f0b\u0f0c·"

_TRAITS = {
    LETTER: r"(?![\ufe00-\ufe0f\u20e3])[\p{L}\p{M}]",  # Those marks only decorate emoji.
    DIGIT: r"\p{Nd}",
    UPPER: r"\p{Lu}",
    IN_TAG: f"[{TAG_PUNCTUATION}]",
    SPACE: r"\s",
    UNSPACED: f"[{UNSPACED_SCRIPTS}]",
    HIRAGANA: r"\p{Hiragana}",
    LATIN: r"[\p{Latin}\u0300-\u036f]",
}


def build_traits() -> Array:
    traits = np.zeros(CHARACTERS + 1, np.uint8)
    everything = "".join(map(chr, range(CHARACTERS)))
    for trait, pattern in _TRAITS.items():
        for run in regex.finditer(f"(?:{pattern})+", everything):
            traits[run.start() : run.end()] |= trait
    return traits


def build_folds(traits: Array) -> Array:
    """The code points that stand for each character in a key, ended by a zero if they are few."""
    folds = np.zeros((CHARACTERS + 1, LONGEST_FOLD), np.int32)
    for code in np.flatnonzero(traits & (LETTER | DIGIT)).tolist():
        letters = [c for c in fold_character(chr(code)) if unicodedata.category(c)[0] not in "PZ"]
        for position, letter in enumerate(letters[:LONGEST_FOLD]):
            folds[code, position] = ord(letter)
    folds[_TSHEG, 0] = _TSHEG
    return folds
