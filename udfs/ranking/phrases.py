"""Where a name begins and ends: a topic grows by the pieces that people keep writing beside it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from heapq import nlargest
from statistics import mode
from typing import NamedTuple

import regex

from udfs.evidence.panel import Use
from udfs.ranking.labels import Label, Sort
from udfs.topics import grammar, vocabulary
from udfs.topics.alphabet import UNSPACED_SCRIPTS
from udfs.topics.breaks import WORD_BREAK, as_written

_MOST_WORDS = 4
_MOST_PIECES = 6
_FIXED = 0.7  # A piece that this share of wordings have is part of the name.
_FURTHEST = 60  # Characters.

_SPELT = r"[\p{L}\p{M}\p{N}]"
_WORD = rf"""(?P<word>
    (?:\p{{Lu}}\.){{2,}}+                                # U.S.
  | [{_SPELT}--[{UNSPACED_SCRIPTS}]]++(?:[&$]\p{{L}}++)? # AT&T
  | [{UNSPACED_SCRIPTS}]++
)"""
_PARTICLE = r"(?i:&|'?n'|and|of|upon|d[aeiou]|del|della|dos|v[ao]n|bin)(?:[ ](?:the|la|de[nr]))?"
_GAP = rf"""(?:
    (?P<link>
        [ ]{_PARTICLE}[ ] | [ ]d['’]  # Bank of Spain, Côte d'Ivoire
      | ['’]s[ ]                      # Mother's Day
      | [{WORD_BREAK}]の[{WORD_BREAK}]
    )
  | (?P<sign>[-./])                   # Jay-Z, Node.js, AC/DC
  | (?<=\b\p{{Lu}}\p{{Ll}}?)\.[ ]     # St. Louis
  | [ {WORD_BREAK}]
  | (?<=[{UNSPACED_SCRIPTS}]) | (?=[{UNSPACED_SCRIPTS}])  # 台風15号
)"""
# The lookarounds keep out parts of tags, links, contractions and scores.
_BEFORE = regex.compile(rf"(?V1xr)(?<![#@$/_]|\w['’]|\d[-–:,.]){_WORD}{_GAP}$")
_AFTER = regex.compile(rf"(?V1x){_GAP}{_WORD}(?!_|[:/…]\S|['’](?!s\b)\w|(?<=\d)[-–,]\d)")
_ENDING = regex.compile(r"(['’]s|\+{1,2}+)(?!\w)(?: (\w+))?")  # McDonald's, Disney+
_UNSPACED = regex.compile(f"[{UNSPACED_SCRIPTS}]")


class _Piece(NamedTuple):
    word: str
    is_linked: bool  # By a small word or a possessive, which join much else besides names.
    is_attached: bool  # By a sign, with no space.
    uses: list[Use]  # Of the phrase with this piece.

    @property
    def form(self) -> str:
        return mode(text[start:end] for text, start, end in self.uses)


def whole_phrase(label: Label, uses: list[Use], entities: Sequence[str]) -> str:
    """`uses` are of distinct wordings, and `entities` are the names that spaCy found them in."""
    name, wordings = label.spellings[0], len(uses)
    # Capitals show how far a name runs. ICU cuts a name that it does not know into many words.
    room = _MOST_WORDS if label.is_name or _UNSPACED.search(name) else 2
    room -= len(name.split())
    for _ in range(_MOST_PIECES):
        fitting = (piece for piece in _pieces(uses) if room > 0 or piece.is_attached)
        piece = next((p for p in fitting if _belongs(p, wordings, label, entities)), None)
        if piece is None:
            break
        name, uses, room = as_written(piece.form), piece.uses, room - (not piece.is_attached)
    return name + _ending(uses, wordings)


def _ending(uses: list[Use], wordings: int) -> str:
    """A mere possessive is always followed by what is owned."""
    endings = [found.groups() for text, _, end in uses if (found := _ENDING.match(text, end))]
    stands_alone = any(not then or grammar.is_glue(then) for _, then in endings)
    return str(endings[0][0]) if stands_alone and _is_fixed(len(endings), wordings) else ""


def _is_fixed(count: int, wordings: int) -> bool:
    return count >= max(3, _FIXED * wordings)


def _pieces(uses: list[Use]) -> Iterator[_Piece]:
    """The three commonest."""
    found = defaultdict(list)
    for text, start, end in uses:
        if before := _BEFORE.search(text, max(start - _FURTHEST, 0), start):
            found["before", before[0].casefold()].append((before, (text, before.start(), end)))
        if after := _AFTER.match(text, end):
            found["after", after[0].casefold()].append((after, (text, start, after.end())))
    for alike in nlargest(3, found.values(), key=len):
        matches, longer = zip(*alike, strict=True)
        word, first = mode(match["word"] for match in matches), matches[0]
        yield _Piece(word, bool(first["link"]), bool(first["sign"]), list(longer))


def _belongs(piece: _Piece, wordings: int, label: Label, entities: Sequence[str]) -> bool:
    word, count = piece.word, len(piece.uses)
    is_fixed = _is_fixed(count, wordings)
    if vocabulary.has_profanity(word):
        return False
    if piece.is_attached and is_fixed:
        return True
    if not _may_be_edge(piece, label.lang):
        return False
    is_filler = vocabulary.is_filler(word, label.lang)
    if label.sort != Sort.PROPER:
        return is_fixed and not is_filler
    if is_fixed and not word.islower() and not (is_filler and word.isupper()):
        return True
    is_entity = any(piece.form in entity for entity in entities)
    if is_filler or len(word) == 1 or (piece.is_linked and not is_entity):
        return False
    if word[0].isupper() and not word.isupper():
        is_attested = count >= 2 or is_entity or label.lang not in ("en", None)
        return is_attested and count >= (0.2 if is_entity else 0.4) * wordings
    return is_entity and count >= 0.5 * wordings


def _may_be_edge(piece: _Piece, lang: str | None) -> bool:
    word = piece.word
    if word.isdigit():
        return True
    if len(word) == 1 and word.lower() != word.upper():  # Serie A, but not A Storm.
        return word.isupper() and word != "I" and not piece.form.startswith(f"{word} ")
    if word.istitle():
        return lang not in ("en", None) or not grammar.is_glue(word)
    return not grammar.is_grammar(word, lang)
