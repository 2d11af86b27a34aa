"""The tree of regions: the world, countries, states, cities and the operator's own places."""

import csv
from importlib.resources import files
from math import asin, cos, radians, sin, sqrt
from typing import Literal
from zoneinfo import available_timezones

from msgspec import Struct, convert
from msgspec.structs import replace

from udfs.errors import UserError
from udfs.places.settings import ExtraPlace, PlaceSettings

WORLD = 1
EARTH_RADIUS_KM = 6371.0


class Place(Struct, frozen=True, kw_only=True):
    woeid: int
    name: str
    kind: Literal["world", "country", "state", "city"]
    parent: int | None = None  # None for the world only.
    country_code: str | None = None  # ISO 3166-1.
    state_code: str | None = None  # A state's part of its ISO 3166-2 code.
    division: str | None = None  # GeoNames' code for the first-level division that it lies in.
    latitude: float | None = None  # A country stands at its capital, a state at its largest town.
    longitude: float | None = None
    radius_km: float | None = None  # Set where it differs from the usual reach of a city.
    time_zone: str = "UTC"  # The IANA zone that most of its people live in.
    aliases: tuple[str, ...] = ()

    def km_to(self, latitude: float, longitude: float) -> float:
        if self.latitude is None or self.longitude is None:
            return float("inf")
        return km_between(self.latitude, self.longitude, latitude, longitude)


class Places:
    """Every region that can have a board."""

    def __init__(self, settings: PlaceSettings) -> None:
        places = [p for p in built_in_places() if settings.states or p.kind != "state"]
        self.states = {(p.country_code, p.division): p for p in places if p.kind == "state"}
        self.countries = {p.country_code: p for p in places if p.kind == "country"}
        self.by_id = {place.woeid: self._under_its_state(place) for place in places}
        for extra in settings.extra:
            self.by_id[extra.woeid] = self._admit(extra)
        self.cities = [place for place in self.by_id.values() if place.kind == "city"]

    def lineage(self, woeid: int) -> tuple[int, ...]:
        """A region and all that hold it, smallest first. An unknown id lies in the world only."""
        place = self.by_id.get(woeid)
        if place is None or place.parent is None:
            return (WORLD,)
        return (woeid, *self.lineage(place.parent))

    def closest(self, latitude: float, longitude: float) -> Place:
        """The city nearest to a point, however far that is."""
        return min(self.cities, key=lambda city: city.km_to(latitude, longitude))

    def _under_its_state(self, place: Place) -> Place:
        state = self.states.get((place.country_code, place.division))
        return replace(place, parent=state.woeid) if state and place.kind == "city" else place

    def _admit(self, extra: ExtraPlace) -> Place:
        problem = f"bad setting places.extra: {extra.name}"
        if taken := self.by_id.get(extra.woeid):
            raise UserError(f"{problem} has the id {extra.woeid}, which is {taken.name}'s")
        if not (parent := self.by_id.get(extra.parent)):
            raise UserError(f"{problem} has the parent {extra.parent}, which is not a known place")
        if (extra.latitude is None) != (extra.longitude is None):
            raise UserError(f"{problem} needs both a latitude and a longitude, or neither")
        if extra.time_zone and extra.time_zone not in available_timezones():
            raise UserError(f"{problem} has the unknown time zone {extra.time_zone!r}")
        return Place(
            **extra.model_dump(exclude={"time_zone"}),
            kind="city",
            country_code=parent.country_code,
            division=parent.division,
            time_zone=extra.time_zone or parent.time_zone,
        )


def built_in_places() -> list[Place]:
    """Twitter's trend places under their WOEIDs; other countries and states under `own_id`."""
    table = files("udfs.places").joinpath("regions.csv").read_text(encoding="utf-8")
    rows = csv.DictReader(table.splitlines())
    filled = [{column: cell for column, cell in row.items() if cell} for row in rows]
    return convert(filled, list[Place], strict=False)


def own_id(iso_code: str) -> int:
    """The id of a country ("IS") or state ("US-CA") that Twitter had no board for."""
    return 2_000_000_000 + int(iso_code.replace("-", ""), 36)


def km_between(lat_a: float, lon_a: float, lat_b: float, lon_b: float) -> float:
    north = sin(radians(lat_b - lat_a) / 2) ** 2
    east = sin(radians(lon_b - lon_a) / 2) ** 2 * cos(radians(lat_a)) * cos(radians(lat_b))
    return 2 * EARTH_RADIUS_KM * asin(min(1.0, sqrt(north + east)))
