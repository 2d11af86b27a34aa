"""When two spellings are the same topic."""

import unicodedata
from collections.abc import Sequence

_S, _E, _I, _U, _H, _C, _X, _Y = map(ord, "seiuhcxy")


def fold_character(character: str) -> str:
    """A character without case or width. Accents stay: Zähler and Zahler are different words."""
    return unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())


def singular_end(letters: Sequence[int], start: int, end: int) -> int:
    """Where `letters[start:end]`, in code points, ends without an English plural.

    Both numbers of a word are cut to the same stem, which need not be a word: party and parties
    give "part" + one letter, and callers read a last i as y.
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
    folded = "".join(map(fold_character, name.strip())).replace("’", "'").removesuffix("'s")
    letters = [ord(c) for c in folded if _is_spelt(c)]
    letters = letters[: singular_end(letters, 0, len(letters))]
    if len(letters) > 3 and letters[-1] == _I:
        letters[-1] = _Y
    return folded[:1] * (folded[:1] in "@$") + "".join(map(chr, letters))


def _is_spelt(character: str) -> bool:
    is_latin_accent = "\u0300" <= character <= "\u036f"
    return unicodedata.category(character)[0] in "LMN" and not is_latin_accent
