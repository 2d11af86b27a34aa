"""Twitter's geotags, which its API versions and scrapers spell differently."""

from collections.abc import Sequence

from msgspec import Struct

from udfs.places.locator import Geo

_WIDEST_TOWN_DEGREES = 1.5


class Point(Struct, gc=False):
    coordinates: tuple[float, float] | None = None  # GeoJSON: longitude first.


def geotag(
    point: Sequence[float] | None,
    *,
    kind: str | None = None,
    name: str | None = None,
    country: str | None = None,
    box: Sequence[float] | None = None,
) -> Geo | None:
    """From a longitude and latitude, or else a tagged place with its west, south, east, north."""
    if point:
        return Geo(country, lat=point[1], lon=point[0])
    if kind == "country" or not (name or box):
        return Geo(country) if country else None
    if kind == "admin":
        return Geo(country, state=name, city=name)
    if box and max(box[2] - box[0], box[3] - box[1]) <= _WIDEST_TOWN_DEGREES:
        return Geo(country, city=name, lat=(box[1] + box[3]) / 2, lon=(box[0] + box[2]) / 2)
    return Geo(country, city=name)
