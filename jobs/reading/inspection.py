"""Posts as `groundswell inspect` prints them."""

import re
from functools import cache

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from udfs.clock import MS_PER_TICK
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.posts.record import Kind
from udfs.topics.extract import topics_of
from udfs.trust.accounts import weights_of
from udfs.trust.settings import TrustSettings

_TIME = pl.col("time").cast(pl.Datetime("ms")).dt.strftime("%Y-%m-%dT%H:%M:%S%.fZ")
_FIELDS = ("id", _TIME, "author", "handle", "text", "lang", "repost_of", "sensitive", "place")
# JSON leaves these as they are, but a terminal obeys them or a reader of lines splits at them.
_CONTROLS = re.compile(rb"\xc2[\x80-\x9f]|\xe2\x80[\xa8\xa9]")


class Inspector:
    """Like the job, it takes a post once: by its account, id and tick."""

    def __init__(self, places: PlaceSettings, trust: TrustSettings) -> None:
        self.repeats = 0
        self._lineage = cache(Places(places).lineage)
        self._trust = trust
        self._seen: list[NDArray[np.uint64]] = []  # Sorted hashes, in runs of falling size.

    def lines(self, records: pl.DataFrame) -> bytes:
        posts = self._new(records.filter(kind=Kind.POST))
        if posts.is_empty():
            return b""
        rows = posts.select(_FIELDS).to_dicts()
        weights = weights_of(posts, self._trust).round(3).tolist()
        for row, topics, weight in zip(rows, topics_of(posts), weights, strict=True):
            row.update(places=self._lineage(row.pop("place")), topics=topics, weight=weight)
        lines = msgspec.json.Encoder().encode_lines(rows)
        return _CONTROLS.sub(lambda control: b"\\u%04x" % ord(control[0].decode()), lines)

    def _new(self, posts: pl.DataFrame) -> pl.DataFrame:
        keys = posts.select("author", "id", pl.col("time") // MS_PER_TICK).hash_rows()
        hashes, is_new = keys.to_numpy(), keys.is_first_distinct().to_numpy(writable=True)
        for run in self._seen:
            is_new &= run.take(run.searchsorted(hashes), mode="clip") != hashes
        self._remember(hashes[is_new])
        self.repeats += int((~is_new).sum())
        return posts.filter(is_new)

    def _remember(self, hashes: NDArray[np.uint64]) -> None:
        while self._seen and len(self._seen[-1]) <= len(hashes):
            hashes = np.concatenate((self._seen.pop(), hashes))
        if len(hashes):
            self._seen.append(np.sort(hashes))
