"""Text about nothing: real words at their real frequencies, with names, hashtags and mentions."""

from functools import cache

import numpy as np
import polars as pl
import wordfreq

from jobs.simulator.accounts import handles
from jobs.simulator.chance import Ints, Rng, scrambled, zipf
from jobs.simulator.world import LANGUAGES

_LONGEST = 20
_TAGS, _NAMES, _MENTIONED = 200_000, 50_000, 1_000_000
_NEW_TAG_SHARE = 0.08
_SYLLABLES = pl.Series([a + b for a in "bdfgklmnprstvz" for b in "aeiou"])


class Vocabulary:
    def __init__(self) -> None:
        lists = [_words_of(language) for language in LANGUAGES]
        words = pl.concat(lists, rechunk=True)
        self._words = words["word"]
        self._capitalised = self._words.str.to_titlecase()
        self._word_starts = np.cumsum([0, *map(len, lists)])
        # A word stands in the bag once for each of its uses in a million, so a draw is a look-up.
        self._bag = np.repeat(np.arange(len(words), dtype=np.uint32), words["uses"].to_numpy())
        self._bag_starts = np.cumsum([0, *(int(part["uses"].sum()) for part in lists)])

    def posts(self, rng: Rng, languages: Ints) -> pl.Series:
        """A text in each language: on average 12 words and two hashtags."""
        count = len(languages)
        words = self.words(rng, languages, rng.binomial(_LONGEST - 2, 0.54, count) + 2)
        mention = "@" + handles(zipf(rng, count, _MENTIONED, 10))
        name = _names(zipf(rng, count, _NAMES, 5))
        tags = [_sometimes(rng, self.tags(rng, languages), share) for share in (0.9, 0.7, 0.4)]
        parts = [_sometimes(rng, mention, 0.3), words, _sometimes(rng, name, 0.25), *tags]
        return pl.select(pl.concat_str(parts, separator=" ", ignore_nulls=True)).to_series()

    def words(self, rng: Rng, languages: Ints, lengths: Ints) -> pl.Series:
        shape = (len(languages), _LONGEST)
        first, size = self._bag_starts[languages], np.diff(self._bag_starts)[languages]
        draws = first[:, None] + (rng.random(shape) * size[:, None]).astype(np.int64)
        rows = self._words.gather(self._bag[draws.ravel()]).reshape(shape).arr.to_list()
        gap = pl.when(pl.Series(languages == LANGUAGES.index("ja"))).then(pl.lit(""))
        text = pl.lit(rows).list.head(pl.lit(lengths)).list.join(gap.otherwise(pl.lit(" ")))
        return pl.select(text).to_series()

    def tags(self, rng: Rng, languages: Ints) -> pl.Series:
        """Hashtags of two words. Most follow Zipf's law, and some have never been seen before."""
        count = len(languages)
        is_new = rng.random(count) < _NEW_TAG_SHARE
        ranks = np.where(is_new, rng.integers(2**40, size=count), zipf(rng, count, _TAGS, 3))
        first, size = self._word_starts[languages], np.diff(self._word_starts)[languages]
        left, right = (first + scrambled(ranks, salt) % size for salt in (1 << 50, 1 << 51))
        return "#" + self._capitalised.gather(left) + self._capitalised.gather(right)


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()


def _words_of(language: str) -> pl.DataFrame:
    """A language's words down to one use in a million. wordfreq bins them by centibel."""
    bins = wordfreq.get_frequency_list(language, "small")
    uses = np.round(1e6 * 10 ** (-np.arange(len(bins)) / 100)).astype(np.int64)
    words = pl.DataFrame(
        {"word": [word for words in bins for word in words], "uses": uses.repeat([*map(len, bins)])}
    )
    return words.filter(pl.col("word").str.contains(r"^[\p{L}\p{M}]+$"))


def _names(ranks: Ints) -> pl.Series:
    a, b, c = (_SYLLABLES.gather(scrambled(ranks, n << 50) % len(_SYLLABLES)) for n in (1, 2, 3))
    return (a + b + c).str.to_titlecase()


def _sometimes(rng: Rng, texts: pl.Series, share: float) -> pl.Expr:
    return pl.when(pl.Series(rng.random(len(texts)) < share)).then(texts)
