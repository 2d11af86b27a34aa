"""One pass over a batch of texts, from code points to the keys of their topics.

A key is a hash of the topic's folded letters alone, so "Super Bowl", "SuperBowl" and "#superbowl"
share one. No string is made: a topic's name is read back from its posts if it ever surges.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from udfs import slots
from udfs.compiled import Array, compiled
from udfs.slots import Slots
from udfs.topics import affixes, spelling, tokens
from udfs.topics.affixes import ENDINGS, PREFIXES
from udfs.topics.alphabet import CHARACTERS, DIGIT, HIRAGANA, LETTER, LONGEST_FOLD, UNSPACED, UPPER
from udfs.topics.tokens import Text, code_at, has

MOST_TOPICS = 64  # In one post.
MOST_WORDS = 48  # Words stop short of that, which leaves room for tags at a long post's end.
LONGEST_TOPIC = 140  # Characters.
WORD_BREAK = 0x1F  # Put between the words of a script that has no spaces.

TAG, WORD, PHRASE = 1, 2, 3  # A tag is any topic that was marked as one: #, @, $ or given.

_FILLER, _NUMBER, _INITIAL, _IDEOGRAPH, _CONTENT = range(5)  # Only the last is a topic by itself.
_JOINERS = (ord(" "), ord("-"), WORD_BREAK)
_IN_SCORES = tuple(map(ord, "-–:/x%"))
_APOSTROPHES = (ord("'"), ord("’"))

# The same code as `spelling.key_of` runs.
singular_end: Callable[..., int] = compiled(spelling.singular_end)
affixed: Callable[..., int] = compiled(affixes.affixed)


class Lexicon(NamedTuple):
    traits: Array
    folds: Array
    fillers: Slots  # Keyed by language and word.


class Found(NamedTuple):
    """Topics, post after post. Those of post `n` lie from `offsets[n]` to `offsets[n + 1]`."""

    offsets: Array
    keys: Array
    forms: Array
    starts: Array  # In characters, from the start of the post's text.
    ends: Array
    letters: Array  # Room to spell one post in, twice.


class _Word(NamedTuple):
    """A stretch of text, and the stretch of `Found.letters` that spells it."""

    start: int
    end: int
    first: int
    stop: int


@compiled
def scan(codes: Array, bounds: Array, languages: Array, lexicon: Lexicon, found: Found) -> None:
    """`bounds[n]` is where post `n` starts, where its given topics start, and where they end."""
    for post in range(len(bounds)):
        found.offsets[post + 1] = found.offsets[post]
        start, given, end = bounds[post, 0], bounds[post, 1], bounds[post, 2]
        _scan_given(Text(codes, lexicon.traits, start, end), given, lexicon, found, post)
        _scan_text(Text(codes, lexicon.traits, start, given), languages[post], lexicon, found, post)


@compiled
def _scan_given(text: Text, at: int, lexicon: Lexicon, found: Found, post: int) -> None:
    while at < text.end:
        end = at
        while end < text.end and text.codes[end] != ord("\n"):
            end += 1
        _note_tag(text, at, end, lexicon, found, post)
        at = end + 1


@compiled
def _scan_text(text: Text, language: int, lexicon: Lexicon, found: Found, post: int) -> None:
    """Words are spelt end to end, so that a phrase's letters are there already."""
    at, letters = text.start, found.letters
    last, last_role = _Word(-2, -2, 0, 0), _FILLER
    while at < text.end:
        if not has(text, at, LETTER | DIGIT):
            end = _tag_end(text, at)
            if end > at and not _is_cut_off(text, end):
                _note_tag(text, at, end, lexicon, found, post)
            at = max(end, at + 1)
            continue
        start, end, at = _next_word(text, at)
        if end == start or _is_cut_off(text, end):
            continue
        word, common, is_stretched = _spell(text, start, end, lexicon, letters, last.stop)
        plain = _unstretched(word, lexicon, letters) if is_stretched else word
        role = _role(plain, common, language, lexicon, letters)
        if role == _CONTENT:
            _note(text, plain, WORD, found, post)
        follows = start == last.end + 1 and code_at(text, last.end) in _JOINERS
        if follows and _is_phrase(text, last, last_role, word, role):
            _note(text, _Word(last.start, end, last.first, word.stop), PHRASE, found, post)
        last, last_role = word, role


@compiled
def _tag_end(text: Text, at: int) -> int:
    code = code_at(text, at)
    if code in tokens.HASHES:
        return tokens.hashtag_end(text, at)
    if code in tokens.ATS:
        return tokens.mention_end(text, at)
    return tokens.cashtag_end(text, at) if code == tokens.DOLLAR else at


@compiled
def _next_word(text: Text, at: int) -> tuple[int, int, int]:
    """The start and end of the word at `at`, empty if it is none, and where to scan on from."""
    end = tokens.word_end(text, at)
    if code_at(text, end) == ord(" "):
        return at, end, end
    link_end = tokens.link_end(text, end)
    if link_end > end:
        return at, at, link_end
    end = tokens.compound_end(text, at, end)
    if code_at(text, end) not in _APOSTROPHES or not has(text, end + 1, LETTER):
        return at, end, end
    tail_end = tokens.word_end(text, end + 1)
    if end - at <= 2 and tail_end - end > 3:
        is_surname = has(text, at, UPPER) and has(text, end + 1, UPPER)
        return (at if is_surname else end + 1), tail_end, tail_end  # O'Neill, l'équipe
    is_negation = tail_end - end == 2 and code_at(text, end + 1) | 32 == ord("t")
    return at, (at if is_negation else end), tail_end  # didn't, Agüero's, Ankara'da


@compiled
def _is_cut_off(text: Text, end: int) -> bool:
    """Networks shorten a repost in mid-word, and half a word would pass for a new topic."""
    return end == text.end - 1 and code_at(text, end) == ord("…")


@compiled
def _role(word: _Word, common: int, language: int, lexicon: Lexicon, letters: Array) -> int:
    if common & DIGIT:
        return _NUMBER
    is_single = word.end - word.start == 1
    if is_single and not common & UNSPACED:
        return _INITIAL if common & UPPER else _FILLER
    if word.end - word.start > LONGEST_TOPIC or common & HIRAGANA:
        return _FILLER
    key = slots.mix(_hash(letters, word.first, word.stop, False), language)
    if slots.find(lexicon.fillers, key) != slots.ABSENT:
        return _FILLER
    return _IDEOGRAPH if is_single else _CONTENT


@compiled
def _is_phrase(text: Text, first: _Word, first_role: int, second: _Word, second_role: int) -> bool:
    if first_role == second_role == _CONTENT:
        return True
    if first_role == second_role == _IDEOGRAPH:  # ICU cuts up a name that it does not know.
        return code_at(text, first.end) == WORD_BREAK
    if first_role == _INITIAL:  # K-pop, F-35
        return code_at(text, first.end) == ord("-") and second_role in (_NUMBER, _CONTENT)
    if first_role == _CONTENT and second_role in (_NUMBER, _INITIAL):  # Flight 9525, Plan B
        has_capital = has(text, first.start, UPPER) or has(text, first.start + 1, UPPER)
        return has_capital and (second.end - second.start > 1 or _ends_name(text, first, second))
    is_name = _is_capitalised(text, first.start) and _is_capitalised(text, second.start)
    return is_name and _CONTENT in (first_role, second_role)  # De Bruyne


@compiled
def _ends_name(text: Text, word: _Word, character: _Word) -> bool:
    """Whether a lone digit or letter belongs to the word before: not so in Leeds 2 Derby 1."""
    after = character.end + (code_at(text, character.end) == ord(" "))
    goes_on = code_at(text, after) in _IN_SCORES or has(text, after, UPPER | DIGIT)
    is_word = code_at(text, character.start) in (ord("A"), ord("I"))
    return not (goes_on or is_word or has(text, word.start - 2, DIGIT))


@compiled
def _is_capitalised(text: Text, at: int) -> bool:
    return has(text, at, UPPER) and has(text, at + 1, LETTER) and not has(text, at + 1, UPPER)


@compiled
def _note_tag(text: Text, start: int, end: int, lexicon: Lexicon, found: Found, post: int) -> None:
    _note(text, _spell(text, start, end, lexicon, found.letters, 0)[0], TAG, found, post)


@compiled
def _note(text: Text, word: _Word, form: int, found: Found, post: int) -> None:
    """Add a topic to the post's. One that is there already counts once, as a tag if it ever is."""
    first, place = found.offsets[post], found.offsets[post + 1]
    is_full = place - first >= (MOST_TOPICS if form == TAG else MOST_WORDS)
    if is_full or word.end - word.start > LONGEST_TOPIC or word.first == word.stop:
        return
    key = _topic_key(text, word, found.letters)
    for earlier in range(first, place):
        if found.keys[np.uint64(earlier)] == key:
            if form != TAG or found.forms[earlier] == TAG:
                return
            place = earlier
    found.keys[place], found.forms[place] = key, form
    found.starts[place], found.ends[place] = word.start - text.start, word.end - text.start
    found.offsets[post + 1] = max(found.offsets[post + 1], place + 1)


@compiled
def _spell(
    text: Text, start: int, end: int, lexicon: Lexicon, letters: Array, first: int
) -> tuple[_Word, int, bool]:
    """Write a stretch's folded letters from `first` on.

    Also says which traits all its letters have, and if one comes three times running.
    """
    stop, common, is_stretched = first, 0xFF, False
    previous = before_that = 0
    for at in range(start, end):
        code = np.uint64(min(text.codes[np.uint64(at)], CHARACTERS))
        for position in range(LONGEST_FOLD):
            letter = lexicon.folds[code, position]
            if letter == 0:
                break
            common &= text.traits[code]
            is_stretched |= (letter == previous) & (letter == before_that)
            letters[np.uint64(stop)], stop = letter, stop + 1
            previous, before_that = letter, previous
    return _Word(start, end, first, stop), common, is_stretched and end - start > 3


@compiled
def _unstretched(word: _Word, lexicon: Lexicon, letters: Array) -> _Word:
    """Goooal as goal, spelt after the word itself."""
    stop, repeats = word.stop, 0
    for at in range(word.first, word.stop):
        repeats = repeats + 1 if at > word.first and letters[at] == letters[at - 1] else 0
        if repeats >= 2 and not lexicon.traits[letters[at]] & DIGIT:
            stop -= repeats == 2
        else:
            letters[stop], stop = letters[at], stop + 1
    return _Word(word.start, word.end, word.stop, stop)


@compiled
def _topic_key(text: Text, word: _Word, letters: Array) -> int:
    sigil = code_at(text, word.start)
    if sigil in tokens.ATS or sigil == tokens.DOLLAR:
        return slots.mix(_hash(letters, word.first, word.stop, False), int(sigil == tokens.DOLLAR))
    stop = singular_end(letters, word.first, word.stop)
    ends_in_y = stop - word.first > 3 and letters[stop - 1] == ord("i")
    first = word.first + affixed(letters, word.first, 1, stop - word.first, PREFIXES)
    stop -= affixed(letters, stop - 1, -1, stop - first, ENDINGS)
    has_pluses = code_at(text, word.end - 1) == ord("+") == code_at(text, word.end - 2)
    return slots.mix(_hash(letters, first, stop, ends_in_y), 2 + has_pluses)


@compiled
def _hash(letters: Array, first: int, stop: int, ends_in_y: bool) -> int:
    bits = np.uint64(stop - first)
    for at in range(first, stop):
        letter = ord("y") if ends_in_y and at == stop - 1 else letters[np.uint64(at)]
        bits = (bits ^ np.uint64(letter)) * np.uint64(spelling.GOLDEN)
        bits ^= bits >> np.uint64(29)
    return np.int64(bits)  # type: ignore[return-value]


@compiled
def add_filler(codes: Array, language: int, lexicon: Lexicon, letters: Array) -> None:
    text = Text(codes, lexicon.traits, 0, len(codes))
    word, _, is_stretched = _spell(text, 0, len(codes), lexicon, letters, 0)
    plain = _unstretched(word, lexicon, letters) if is_stretched else word
    key = slots.mix(_hash(letters, plain.first, plain.stop, False), language)
    slots.claim(lexicon.fillers, key, 1)
