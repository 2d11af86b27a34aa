"""Every region that a post counts in, for a batch of posts at a time."""

import numpy as np

from udfs.compiled import Array
from udfs.places.tree import WORLD, Places
from udfs.topics.languages import FIRST_REGION, UNKNOWN

NOWHERE = 0


class Lineages:
    def __init__(self, places: Places) -> None:
        self._woeids = np.array(sorted(places.by_id), np.int64)
        lineages = [places.lineage(woeid)[::-1] for woeid in self._woeids.tolist()]
        self._depths = np.array([len(lineage) for lineage in lineages])
        self._regions = np.full((len(lineages), self._depths.max() + 1), NOWHERE, np.int64)
        for row, lineage in zip(self._regions, lineages, strict=True):
            row[: len(lineage)] = lineage
        self._world = self._woeids.searchsorted(WORLD)

    def of(self, places: Array, languages: Array) -> Array:
        """A row for each post: the world, ever smaller places, its language, then `NOWHERE`."""
        at = self._woeids[:-1].searchsorted(places)
        at[self._woeids[at] != places] = self._world
        regions = self._regions[at]
        spoken = np.where(languages == UNKNOWN, NOWHERE, languages + np.int64(FIRST_REGION))
        regions[np.arange(len(at)), self._depths[at]] = spoken
        return regions
