"""Finding a lexicon's cues in text, in any script.

A cue is a word, or two joined by `_`. With `*` after it, it is a stem that any ending may follow.
In scripts that join words or their particles, it is found anywhere inside a run of letters.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

_LINK_OR_HANDLE = re.compile(r"https?://\S+|@\w+")
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{3})(?=\d)")
_HASHTAG = re.compile(r"#\w+")
_LATIN_ACCENT = re.compile("[\u0300-\u036f]")
# Arabic, Devanagari, Thai, kana, Chinese characters and Hangul; then the pictures of emoji.
_JOINED = "\u0600-\u06ff\u0900-\u097f\u0e00-\u0e7f\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_JOINED_RUN = re.compile(f"[{_JOINED}]+")
_WORD = re.compile(f"[^\\W_{_JOINED}]+|[{_EMOJI}]")
_SHORTEST_STEM = 4
_LONGEST_TEXT = 400


class Cues:
    def __init__(self, cues: Iterable[str]) -> None:
        self._whole: dict[str, str] = {}
        self._stems: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._inner: dict[str, list[tuple[str, str]]] = defaultdict(list)
        for cue in sorted(cues, key=lambda cue: (-len(cue), cue)):
            plain = _plain(cue)
            if _JOINED_RUN.match(plain):
                self._inner[plain[:2]].append((plain, cue))
            elif plain.endswith("*"):
                self._stems[plain[:_SHORTEST_STEM]].append((plain[:-1], cue))
            else:
                self._whole[plain] = self._whole[plain.replace("_", "")] = cue

    def found_in(self, text: str) -> set[str]:
        text = _LINK_OR_HANDLE.sub(" ", text[:_LONGEST_TEXT])
        plain = _plain(_HASHTAG.sub(lambda tag: _HUMP.sub(" ", tag[0]), text))
        found = set(self._among(_WORD.findall(plain)))
        for run in () if plain.isascii() else _JOINED_RUN.findall(plain):
            found.update(self._inside(run))
        return found

    def _among(self, words: list[str]) -> Iterator[str]:
        """A pair hides its words, so that "sudden death" is about sport and not about a death."""
        taken = False
        for word, following in zip(words, [*words[1:], ""], strict=False):
            if taken:
                taken = False
            elif pair := self._whole.get(f"{word}_{following}"):
                taken = True
                yield pair
            elif cue := self._whole.get(word) or self._inflected(word):
                yield cue

    def _inflected(self, word: str) -> str | None:
        if len(word) > 3 and word[-1] == "s" and (cue := self._whole.get(word[:-1])):
            return cue
        for stem, cue in self._stems.get(word[:_SHORTEST_STEM], ()):
            if word.startswith(stem):
                return cue
        return None

    def _inside(self, run: str) -> Iterator[str]:
        for start in range(len(run) - 1):
            for letters, cue in self._inner.get(run[start : start + 2], ()):
                if run.startswith(letters, start):
                    yield cue
                    break


def _plain(text: str) -> str:
    if text.isascii():
        return text.lower()
    bare = _LATIN_ACCENT.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare)
