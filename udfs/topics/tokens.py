"""Where a hashtag, mention, cashtag, link or word ends. The rules for tags are Twitter's.

Each function takes the position at which the token would start, and returns that same position
if there is none.
"""

from typing import NamedTuple

import numpy as np

from udfs.compiled import Array, compiled
from udfs.topics.alphabet import CHARACTERS, DIGIT, IN_TAG, LATIN, LETTER, SPACE, UNSPACED, UPPER

HASHES = (ord("#"), ord("＃"))
ATS = (ord("@"), ord("＠"))
DOLLAR = ord("$")
_FOR_LETTERS = (ord("&"), DOLLAR)
_NEVER_BEFORE_MENTION = tuple(map(ord, "!#$%&*@＠"))
_LONGEST_HANDLE = 30


class Text(NamedTuple):
    """One post's stretch of a batch's code points."""

    codes: Array
    traits: Array
    start: int
    end: int


@compiled
def code_at(text: Text, at: int) -> int:
    """Beyond its ends, a text is spaces."""
    return int(text.codes[np.uint64(at)]) if text.start <= at < text.end else ord(" ")


@compiled
def has(text: Text, at: int, traits: int) -> bool:
    return bool(text.traits[np.uint64(min(code_at(text, at), CHARACTERS))] & traits)


@compiled
def hashtag_end(text: Text, at: int) -> int:
    if has(text, at - 1, LETTER | DIGIT | IN_TAG) or code_at(text, at - 1) == ord("&"):
        return at
    end, has_letter = at + 1, False
    while has(text, end, LETTER | DIGIT | IN_TAG):
        has_letter |= has(text, end, LETTER)
        end += 1
    runs_on = code_at(text, end) in HASHES or _ends_scheme(text, end)
    return end if has_letter and not runs_on else at


@compiled
def mention_end(text: Text, at: int) -> int:
    joined = _in_handle(text, at - 1) or code_at(text, at - 1) in _NEVER_BEFORE_MENTION
    if joined and not _follows_rt(text, at):
        return at
    end = at + 1
    while _in_handle(text, end):
        end += 1
    runs_on = code_at(text, end) in ATS or has(text, end, LATIN) or _ends_scheme(text, end)
    if runs_on or not 0 < end - at - 1 <= _LONGEST_HANDLE:
        return at
    return _host_end(text, end)  # A Bluesky handle is a host name.


@compiled
def cashtag_end(text: Text, at: int) -> int:
    if not (has(text, at - 1, SPACE) or code_at(text, at - 1) == ord("(")):
        return at
    end = _ascii_letters_end(text, at + 1)
    if not 0 < end - at - 1 <= 6 or has(text, end, LETTER | DIGIT):
        return at
    if code_at(text, end) in (ord("."), ord("_")):
        market_end = _ascii_letters_end(text, end + 1)
        if 0 < market_end - end - 1 <= 2 and not has(text, market_end, LETTER | DIGIT):
            return market_end
    return end


@compiled
def word_end(text: Text, at: int) -> int:
    unspaced = has(text, at, UNSPACED)
    while has(text, at, LETTER | DIGIT) and has(text, at, UNSPACED) == unspaced:
        at += 1
        if code_at(text, at) in (0x200C, 0x200D) and has(text, at + 1, LETTER):
            at += 1  # Persian and Sinhala words have joiners inside them.
    return at


@compiled
def compound_end(text: Text, start: int, end: int) -> int:
    """The end of the word `start:end`, with the signs that are part of its spelling."""
    sign, more = code_at(text, end), word_end(text, end + 1) - end - 1
    if sign == ord("."):
        return _dotted_end(text, start, end)
    if sign in _FOR_LETTERS and end - start <= 2 and 0 < more <= 2 and has(text, end + 1, LETTER):
        return end + 1 + more  # AT&T, A$AP
    if end - start > 1 or more or not has(text, start, UPPER):
        return end
    if sign == code_at(text, end + 1) == ord("+"):
        return end + 2  # C++
    return end + (sign == ord("#"))  # F#


@compiled
def _dotted_end(text: Text, start: int, at: int) -> int:
    """3.13 is one number, and U.S. is one word."""
    while has(text, at - 1, DIGIT) and code_at(text, at) == ord(".") and has(text, at + 1, DIGIT):
        at = word_end(text, at + 1)
    if at - start > 1 or not has(text, start, UPPER):
        return at
    while (
        code_at(text, at) == ord(".")
        and has(text, at + 1, UPPER)
        and word_end(text, at + 1) == at + 2
    ):
        at += 2
    return at + (at - start > 1 and code_at(text, at) == ord("."))


@compiled
def link_end(text: Text, at: int) -> int:
    """`at` is the end of a word, which may prove to be the first part of a link or an address."""
    host_end = _host_end(text, at)
    has_path = host_end > at and code_at(text, host_end) == ord("/")
    is_mailbox = _in_handle(text, at - 1) and not _follows_rt(text, at)
    is_address = code_at(text, at) == ord("@") and is_mailbox
    is_www = host_end > at and code_at(text, at - 1) == code_at(text, at - 3) == ord("w")
    if _ends_scheme(text, at) or has_path or is_address or is_www:
        while not has(text, at, SPACE | UNSPACED):
            at += 1
    return at


@compiled
def _host_end(text: Text, at: int) -> int:
    """The end of the lower-case labels, each after a dot, that start at `at`."""
    limit = at + 253  # No host name is longer, and the bound keeps a scan linear.
    while code_at(text, at) == ord(".") and ord("a") <= code_at(text, at + 1) <= ord("z"):
        at += 1
        while at < limit and (_in_handle(text, at) or code_at(text, at) == ord("-")):
            at += 1
    return at


@compiled
def _ends_scheme(text: Text, at: int) -> bool:
    slash = ord("/")
    return code_at(text, at) == ord(":") and code_at(text, at + 1) == code_at(text, at + 2) == slash


@compiled
def _follows_rt(text: Text, at: int) -> bool:
    is_rt = code_at(text, at - 2) | 32 == ord("r") and code_at(text, at - 1) | 32 == ord("t")
    return is_rt and not _in_handle(text, at - 3)


@compiled
def _in_handle(text: Text, at: int) -> bool:
    code = code_at(text, at)
    return code == ord("_") or (code < 128 and has(text, at, LETTER | DIGIT))


@compiled
def _ascii_letters_end(text: Text, at: int) -> int:
    while code_at(text, at) < 128 and has(text, at, LETTER):
        at += 1
    return at
