"""The topics of a batch of posts: hashtags, cashtags, mentions, words and two-word phrases."""

from itertools import pairwise

import numpy as np
import polars as pl

from udfs.compiled import Array
from udfs.topics import languages, scanner
from udfs.topics.breaks import as_written, break_words
from udfs.topics.lexicon import code_points, lexicon, room_to_spell
from udfs.topics.scanner import Found


def language_numbers(langs: pl.Series) -> pl.Series:
    numbers = {lang: languages.number_of(lang) for lang in langs.unique().drop_nulls()}
    return langs.replace_strict(numbers, default=languages.UNKNOWN, return_dtype=pl.UInt16)


def find_topics(texts: pl.Series, given: pl.Series, language: pl.Series) -> Found:
    """Spans count characters in a post's text followed by its given topics."""
    texts = texts.fill_null("")
    whole = texts + given.fill_null("")
    lengths = whole.str.len_chars().to_numpy().astype(np.int64)
    stops = lengths.cumsum()
    bounds = np.column_stack(
        [stops - lengths, stops - lengths + texts.str.len_chars().to_numpy(), stops]
    )
    found = _room_for(lengths)
    codes = code_points(whole.str.join("").item())
    scanner.scan(codes, bounds, language.to_numpy().astype(np.int64), lexicon(), found)
    keys, forms, starts, ends = (column[: found.offsets[-1]] for column in found[1:5])
    return found._replace(keys=keys, forms=forms, starts=starts, ends=ends)


def owners_of(found: Found) -> Array:
    """For each topic that was found, the position of its post."""
    return np.repeat(np.arange(len(found.offsets) - 1), np.diff(found.offsets))


def topics_of(posts: pl.DataFrame) -> list[list[str]]:
    """Each post's topics, as it spells them."""
    texts = break_words(posts["text"].fill_null(""))
    found = find_topics(texts, posts["topics"], language_numbers(posts["lang"]))
    spans = list(zip(found.starts.tolist(), found.ends.tolist(), strict=True))
    wholes = texts + posts["topics"].fill_null("")
    return [
        [as_written(whole[start:end]) for start, end in spans[first:last]]
        for whole, (first, last) in zip(wholes, pairwise(found.offsets), strict=True)
    ]


def _room_for(lengths: Array) -> Found:
    topics = np.minimum(lengths, scanner.MOST_TOPICS).sum()

    def column(dtype: type) -> Array:
        return np.empty(topics, dtype)

    return Found(
        offsets=np.zeros(len(lengths) + 1, np.int64),
        keys=column(np.int64),
        forms=column(np.uint8),
        starts=column(np.int32),
        ends=column(np.int32),
        letters=room_to_spell(lengths.max(initial=0)),
    )
