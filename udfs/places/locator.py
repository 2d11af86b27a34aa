"""The smallest region that a post is known to come from."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from udfs.places.gazetteer import gazetteer
from udfs.places.profiles import likeliest, site_of
from udfs.places.settings import PlaceSettings
from udfs.places.sites import Level, Site, Use, name_key
from udfs.places.tree import WORLD, Place, Places

_REMEMBERED = 1 << 16
_LONGEST_NAME = 200
_WRITTEN_POINT = re.compile(r"(-?\d{1,2}\.\d{3,}) ?, ?(-?\d{1,3}\.\d{3,})")

Name = Annotated[str, Meta(max_length=_LONGEST_NAME)]


class Geo(Struct, frozen=True, omit_defaults=True, gc=False):
    """A geotag. The most exact part that can be used wins: id, then position, then names."""

    country: Name | None = None
    state: Name | None = None
    city: Name | None = None
    lat: float | None = None
    lon: float | None = None
    woeid: int | None = None


class Locator:
    """Places posts. The gazetteer is loaded only when the regions' own names do not settle it."""

    def __init__(self, settings: PlaceSettings) -> None:
        self._settings = settings
        self._places = Places(settings)
        self._cities_in: defaultdict[str | None, list[Place]] = defaultdict(list)
        self._cities_named: defaultdict[str, list[Place]] = defaultdict(list)
        for city in self._places.cities:
            self._cities_in[city.country_code].append(city)
            for name in (city.name, *city.aliases):
                self._cities_named[name_key(name)].append(city)
        self._extra_ids = {extra.woeid for extra in settings.extra}
        self._tagged = lru_cache(_REMEMBERED)(self._by_geotag)
        self._region_of = lru_cache(_REMEMBERED)(self._by_site)
        self._described = lru_cache(_REMEMBERED)(self._by_profile)

    def place(self, geo: Geo | None, profile: str | None) -> int:
        """A WOEID, from the geotag or failing that from the profile's location text."""
        if geo is not None:
            woeid = geo.woeid if geo.woeid in self._places.by_id else self._tagged(geo)
            if woeid and woeid != WORLD:
                return woeid
        if profile and self._settings.use_profiles and len(profile) <= _LONGEST_NAME:
            return self._described(profile)
        return WORLD

    def _by_geotag(self, geo: Geo) -> int:
        country = self._country(geo.country)
        if geo.lat is not None and geo.lon is not None and _is_position(geo.lat, geo.lon):
            woeid = self._by_position(geo.lat, geo.lon, country)
            if woeid != WORLD:
                return woeid
        return self._by_names(geo.city, geo.state, country)

    def _by_profile(self, text: str) -> int:
        if (point := _WRITTEN_POINT.search(text)) and _is_position(*map(float, point.groups())):
            return self._by_position(float(point[1]), float(point[2]), None)
        site = site_of(text)
        name, comma, _ = text.partition(",")
        for city in self._cities_named.get(name_key(name), ()):
            is_elsewhere = comma and site and city.country_code not in (None, site.country)
            if city.woeid in self._extra_ids and not is_elsewhere:
                return city.woeid
        return self._region_of(site) if site else WORLD

    def _by_position(self, latitude: float, longitude: float, country: str | None) -> int:
        town = gazetteer().nearest_town(latitude, longitude)
        if town is None or country not in (None, town.country):
            return self._around(latitude, longitude, country, "")
        return self._around(latitude, longitude, town.country, town.division)

    def _by_names(self, city: str | None, state: str | None, country: str | None) -> int:
        states = [s for s in _named(state, country) if s.level == Level.PROVINCE]
        for place in self._cities_named.get(name_key(city or ""), ()):
            in_state = not states or any(s.division in ("", place.division) for s in states)
            is_own = place.woeid in self._extra_ids and None in (country, place.country_code)
            if in_state and (is_own or place.country_code == country):
                return place.woeid
        towns = [
            town
            for town in _named(city, country)
            if town.level == Level.TOWN and (not states or any(s.holds(town) for s in states))
        ]
        site = likeliest(towns) or likeliest(states) or (site_of(city) if city else None)
        if site and country in (None, site.country):
            return self._region_of(site)
        return self._area(country, "")

    def _by_site(self, site: Site) -> int:
        if site.level == Level.TOWN:
            return self._around(site.latitude, site.longitude, site.country, site.division)
        return self._area(site.country, site.division)

    def _around(self, latitude: float, longitude: float, country: str | None, division: str) -> int:
        """The city that reaches a point, or else its state or country."""
        area = self._area(country, division)
        reaching = [
            (-len(lineage), city.division != division, km, city.woeid)
            for city in (*self._cities_in[country], *self._cities_in[None])
            if (km := city.km_to(latitude, longitude))
            <= (city.radius_km or self._settings.city_radius_km)
            # A city stops at the edge of its state, where states have boards.
            if area in (lineage := self._places.lineage(city.woeid))
            or city.woeid in self._extra_ids
        ]
        own = [city for city in reaching if city[-1] in self._extra_ids]
        return min(own or reaching)[-1] if reaching else area

    def _area(self, country: str | None, division: str) -> int:
        area = self._places.states.get((country, division)) or self._places.countries.get(country)
        return area.woeid if area else WORLD

    def _country(self, name: str | None) -> str | None:
        if name and name.upper() in self._places.countries:
            return name.upper()
        countries = [site for site in _named(name, None) if site.level == Level.COUNTRY]
        return min(countries, key=lambda c: c.use == Use.CODE).country if countries else None


def _named(name: str | None, country: str | None) -> list[Site]:
    if not name:
        return []
    return [site for site in gazetteer().named(name) if country in (None, site.country)]


def _is_position(latitude: float, longitude: float) -> bool:
    """Zero and zero is what a device with no fix reports."""
    return abs(latitude) <= 90 and abs(longitude) <= 180 and bool(latitude or longitude)
