"""When two spellings are the same topic."""

import re
import unicodedata
from collections.abc import Sequence

from udfs.topics.affixes import ENDINGS, PREFIXES, affixed

GOLDEN = 0x9E3779B97F4A7C15
MURMUR = (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53)

_LATIN_ACCENTS = re.compile("[\u0300-\u036f]")
# Unicode does not take these apart, but people type them so. A Turkish ı has I for its capital.
_PLAIN_LETTERS = str.maketrans("ıøłđðħ", "iolddh") | str.maketrans({"æ": "ae", "œ": "oe"})
# Arabic and Hebrew are as often written without their vowel signs and hamza.
_OPTIONAL = dict.fromkeys([*range(0x5B0, 0x5C8), 0x640, *range(0x64B, 0x656)]) | {ord("ة"): "ه"}
_S, _E, _I, _U, _H, _C, _X, _Y = map(ord, "seiuhcxy")


def fold_character(character: str) -> str:
    """A character without case or width. Accents stay: Zähler and Zahler are different words."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return folded.translate(_OPTIONAL)


def singular_end(letters: Sequence[int], start: int, end: int) -> int:
    """Where `letters[start:end]`, in code points, ends without an English plural.

    Singular and plural are cut to the same stem, which need not be a word. Callers read a last
    i as y, which joins "party" and "parti(es)".
    """
    if end - start > 3 and letters[end - 1] == _S and letters[end - 2] not in (_S, _U, _I):
        end -= 1
    if end - start > 3 and letters[end - 1] == _E:
        before = letters[end - 2]
        hushing = before == _H and letters[end - 3] in (_C, _S)
        if before in (_I, _X) or hushing or (before == _S and letters[end - 3] == _S):
            end -= 1
    return end


def fold(name: str) -> str:
    """One string for all spellings of a name, with or without accents: how names are matched."""
    folded = "".join(map(fold_character, name))
    return _stem(_LATIN_ACCENTS.sub("", folded).translate(_PLAIN_LETTERS))


def key_of(name: str) -> int:
    """The key that the job counts a name under. The scanner does the same for a batch at a time."""
    stem = _stem("".join(map(fold_character, name)))
    kind = {"@": 0, "$": 1}.get(stem[:1], 2 + stem.endswith("++"))
    letters = list(map(ord, stem.strip("@$+")))
    if kind >= 2:
        del letters[: affixed(letters, 0, 1, len(letters), PREFIXES)]
        del letters[len(letters) - affixed(letters, -1, -1, len(letters), ENDINGS) :]
    bits = len(letters)
    for letter in letters:
        bits = (bits ^ letter) * GOLDEN % 2**64
        bits ^= bits >> 29
    bits = (bits + kind * GOLDEN) % 2**64
    for multiplier in MURMUR:
        bits = (bits ^ bits >> 33) * multiplier % 2**64
    return (bits ^ bits >> 33) >> 1 | 1


def _stem(folded: str) -> str:
    folded = folded.strip().replace("’", "'").removesuffix("'s")
    letters = [ord(c) for c in folded if unicodedata.category(c)[0] in "LMN"]
    if folded.startswith(("@", "$")):
        return folded[0] + "".join(map(chr, letters))
    letters = letters[: singular_end(letters, 0, len(letters))]
    if len(letters) > 3 and letters[-1] == _I:
        letters[-1] = _Y
    return "".join(map(chr, letters)) + "++" * folded.endswith("++")  # C++ is not C#.
