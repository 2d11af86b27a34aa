"""The regions that a topic shard has heard from, and the room that their sketches take."""

import numpy as np

from udfs.compiled import Array, compiled
from udfs.counting.settings import CountingSettings
from udfs.counting.tally import REGION
from udfs.places.lineages import NOWHERE, Lineages
from udfs.places.tree import Places
from udfs.slots import ABSENT
from udfs.topics import languages

_NARROWING = (1, 8, 32)  # For the world, a country or language, and anything smaller.
_UNHEARD_OF = -2


class Regions:
    """Saved state names regions by id, so places can be added while it is in use."""

    def __init__(self, places: Places, settings: CountingSettings) -> None:
        self._places, self._lineages, self._settings = places, Lineages(places), settings
        self.restore(np.zeros(0, REGION), np.zeros((0, 2), np.float32))

    def restore(self, records: Array, cells: Array) -> None:
        self.records, self.cells, self._room = records, cells, cells
        self._index()

    def of(self, places: Array, language: Array) -> Array:
        """For each place and language, the positions of its regions, padded with `ABSENT`."""
        regions = self._lineages.of(places, language)
        positions = np.empty(regions.shape, np.int32)
        _locate(regions, self._ids, self._positions, positions)
        if (is_new := positions == _UNHEARD_OF).any():
            self._add(list(dict.fromkeys(regions[is_new].tolist())))
            _locate(regions, self._ids, self._positions, positions)
        return positions

    def _index(self) -> None:
        ids = np.append(self.records["traffic"]["topic"], NOWHERE)
        order = ids.argsort()
        self._ids, self._positions = ids[order], np.where(ids[order] == NOWHERE, ABSENT, order)

    def _add(self, regions: list[int]) -> None:
        widths = np.array([self._width(region) for region in regions])
        sizes = widths * len(self._settings.sketch_seeds)
        added = np.zeros(len(regions), REGION)
        added["traffic"]["topic"] = regions
        added["sketch"]["width"] = widths
        added["sketch"]["start"] = len(self.cells) + sizes.cumsum() - sizes
        self.records = np.concatenate([self.records, added], dtype=REGION)
        self._index()
        if (needed := len(self.cells) + sizes.sum()) > len(self._room):
            self._room = np.zeros((2 * needed, 2), np.float32)  # It takes no memory until used.
            self._room[: len(self.cells)] = self.cells
        self.cells = self._room[:needed]

    def _width(self, region: int) -> int:
        woeid, lang = languages.board_of(region)
        depth = 1 if lang else len(self._places.lineage(woeid)) - 1
        return max(self._settings.sketch_width // _NARROWING[min(depth, 2)], 1)


@compiled
def _locate(regions: Array, ids: Array, known: Array, positions: Array) -> None:
    for run in range(len(regions)):
        for level in range(regions.shape[1]):
            region = regions[run, level]
            if run and region == regions[run - 1, level]:
                positions[run, level] = positions[run - 1, level]
            else:
                at = np.searchsorted(ids, region, "right") - 1
                positions[run, level] = known[at] if ids[at] == region else _UNHEARD_OF
