"""Word breaks for Japanese, Chinese, Thai and the like, by ICU's dictionaries."""

from itertools import pairwise

import numpy as np
import polars as pl
from icu4py.breakers import WordBreaker

from udfs.compiled import Array, compiled
from udfs.topics import scanner
from udfs.topics.alphabet import DIGIT, IN_TAG, LETTER, UNSPACED, UNSPACED_SCRIPTS
from udfs.topics.lexicon import code_points, lexicon, text_of
from udfs.topics.tokens import HASHES, Text, has

WORD_BREAK = chr(scanner.WORD_BREAK)


def break_words(texts: pl.Series) -> pl.Series:
    """Put `WORD_BREAK` between the words of each run that has no spaces. Hashtags stay whole."""
    wide = (texts.str.len_bytes() >= texts.str.len_chars() + 4).arg_true()  # Far quicker to test.
    unspaced = wide.filter(texts.gather(wide).str.contains(f"[{UNSPACED_SCRIPTS}]"))
    if unspaced.is_empty():
        return texts
    lines = texts.gather(unspaced) + "\n"
    codes = code_points(lines.str.join("").item())
    breaks = _breaks_in(codes)
    marked = text_of(np.insert(codes, breaks, scanner.WORD_BREAK))
    stops = lines.str.len_chars().to_numpy().cumsum(dtype=np.int64)
    bounds = pairwise([0, *(stops + breaks.searchsorted(stops)).tolist()])
    return texts.clone().scatter(unspaced, [marked[start : stop - 1] for start, stop in bounds])


def as_written(text: str) -> str:
    return text.replace(WORD_BREAK, "")


def _breaks_in(codes: Array) -> Array:
    """ICU is given only the runs, a line each, and all in one pass."""
    in_run = np.zeros(len(codes), np.bool_)
    _find_runs(Text(codes, lexicon().traits, 0, len(codes)), in_run)
    follows_run = np.roll(in_run, 1)
    given = np.flatnonzero(in_run | follows_run)
    runs = text_of(np.where(in_run, codes, np.int32(ord("\n")))[given])
    word_ends = np.fromiter(map(len, WordBreaker(runs, "und")), np.int64).cumsum()
    starts = given[word_ends[:-1]]
    return np.extract(in_run[starts] & follows_run[starts], starts)


@compiled
def _find_runs(text: Text, in_run: Array) -> None:
    in_tag = False
    for at in range(text.end):
        in_tag = text.codes[at] in HASHES or (in_tag and has(text, at, LETTER | DIGIT | IN_TAG))
        in_run[at] = has(text, at, UNSPACED) and not in_tag
