"""The regions that a topic shard has heard from, and the room that their sketches take."""

import numpy as np

from udfs.compiled import Array
from udfs.counting.settings import CountingSettings
from udfs.counting.tally import REGION
from udfs.places.tree import Places
from udfs.slots import ABSENT
from udfs.topics import languages

_NARROWING = (1, 8, 32)  # For the world, a country or language, and anything smaller.


def regions_of(places: Places, place: int, language: int) -> tuple[int, ...]:
    """Every region that a post counts in, the world first."""
    return places.lineage(place)[::-1] + ((languages.region_of(language),) if language else ())


def origins_of(places: Array, language: Array) -> tuple[list[tuple[int, int]], Array]:
    """The distinct pairs of place and language, and which of them each post has."""
    packed, which = np.unique(places.astype(np.int64) << 16 | language, return_inverse=True)
    return [divmod(origin, 1 << 16) for origin in packed.tolist()], which


class Regions:
    """Saved state names regions by id, so places can be added while it is in use."""

    def __init__(self, places: Places, settings: CountingSettings) -> None:
        self._places, self._settings = places, settings
        self._most = max(len(places.lineage(woeid)) for woeid in places.by_id) + 1
        self.restore(np.zeros(0, REGION), np.zeros((0, 2), np.float32))

    def restore(self, records: Array, cells: Array) -> None:
        self.records, self.cells = records, cells
        self._positions = {int(id_): n for n, id_ in enumerate(records["traffic"]["topic"])}
        self._by_origin: dict[tuple[int, int], list[int]] = {}

    def of(self, places: Array, language: Array) -> Array:
        """For each place and language, the positions of its regions, padded with `ABSENT`."""
        origins, which = origins_of(places, language)
        known = len(self._positions)
        positions = [self._by_origin.get(o) or self._locate(o) for o in origins]
        if len(self._positions) > known:
            self._make_room(list(self._positions)[known:])
        return np.array(positions, np.int32)[which]

    def _locate(self, origin: tuple[int, int]) -> list[int]:
        regions = regions_of(self._places, *origin)
        found = [self._positions.setdefault(region, len(self._positions)) for region in regions]
        self._by_origin[origin] = found + [ABSENT] * (self._most - len(found))
        return self._by_origin[origin]

    def _make_room(self, regions: list[int]) -> None:
        widths = np.array([self._width(region) for region in regions])
        sizes = widths * len(self._settings.sketch_seeds)
        added = np.zeros(len(regions), REGION)
        added["traffic"]["topic"] = regions
        added["sketch"]["width"] = widths
        added["sketch"]["start"] = len(self.cells) + sizes.cumsum() - sizes
        self.records = np.concatenate([self.records, added], dtype=REGION)
        self.cells = np.concatenate([self.cells, np.zeros((sizes.sum(), 2), np.float32)])

    def _width(self, region: int) -> int:
        woeid, lang = languages.board_of(region)
        depth = 1 if lang else len(self._places.lineage(woeid)) - 1
        return max(self._settings.sketch_width // _NARROWING[min(depth, 2)], 1)
