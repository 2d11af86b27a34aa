"""The scanner's tables, built once and then read from the cache."""

import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from udfs.compiled import Array, cache_for
from udfs.slots import Slots
from udfs.topics import alphabet, grammar, languages, scanner
from udfs.topics.scanner import Lexicon

_EVERYWHERE = ["rt", "via", "amp", "http", "https"]


@cache
def lexicon() -> Lexicon:
    path = cache_for(__name__) / "lexicon.npz"
    if not path.exists():
        _save(_build(), path)
    with np.load(path) as saved:
        return Lexicon(saved["traits"], saved["folds"], Slots(saved["keys"], saved["ranks"]))


def code_points(text: str) -> Array:
    return np.frombuffer(text.encode("utf-32-le"), np.int32)


def text_of(codes: Array) -> str:
    return codes.tobytes().decode("utf-32-le")


def room_to_spell(characters: int) -> Array:
    return np.empty(2 * characters * alphabet.LONGEST_FOLD, np.int32)


def _build() -> Lexicon:
    traits = alphabet.build_traits()
    built = Lexicon(traits, alphabet.build_folds(traits), Slots.empty(2**16))
    letters = room_to_spell(scanner.LONGEST_TOPIC)
    for lang, words in grammar.fillers().items():
        for word in [*words, *_EVERYWHERE]:
            scanner.add_filler(code_points(word), languages.number_of(lang), built, letters)
    return built


def _save(built: Lexicon, path: Path) -> None:
    # Several workers may be doing this at once.
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as file:
        keys, ranks = built.fillers
        np.savez(file, traits=built.traits, folds=built.folds, keys=keys, ranks=ranks)
    Path(file.name).replace(path)
