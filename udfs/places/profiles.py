"""What a free-form location such as "NYC" or "São Paulo, Brasil" means, if it is unambiguous."""

import re
from collections.abc import Iterable

from udfs.places.gazetteer import gazetteer
from udfs.places.sites import Level, Site, Use, name_key

CERTAINTY = 0.8  # The share of all the renown behind a name that one reading must have.

_LONGEST_TEXT = 100
_MOST_WORDS = 5
# For a site to be known by a name alone: by the name's use, and whether it is short.
_FEWEST_PEOPLE: dict[tuple[int, bool], int] = {
    (Use.OWN, False): 0,
    (Use.OWN, True): 100_000,
    (Use.OTHER, False): 100_000,
    (Use.OTHER, True): 1_000_000,
}
_SHORT_NAME = 5
_DOUBT_OF_OTHER_NAMES = 0.1
_BETWEEN_NAMES = re.compile(
    r"[,/|;&+()•·،、，・／\u2190-\u2bff\U0001f000-\U0001faff]| [-–—] "
    r"|(?<=[県府])|(?<=東京都|北海道)"
)
_POSTCODE = re.compile(r" \d{4,6}\b")
_KIND_OF_PLACE = re.compile(r"[県府市]$|[ -](?:city|area)$|^(?:دولة|سلطنة|مملكة) ", re.IGNORECASE)
_BETWEEN_WORDS = re.compile(r"[\s.-]+")


def site_of(text: str) -> Site | None:
    if len(text) > _LONGEST_TEXT:
        return None
    parts = [text] if gazetteer().named(text) else _BETWEEN_NAMES.split(_POSTCODE.sub("", text))
    parts = [part.strip() for part in parts if name_key(part)]
    mentions = [mention for part in parts for mention in _mentions(part)]
    known = [(name, sites) for name, sites in mentions if sites]
    if len(known) > 1 and (site := _agreed([sites for _, sites in known])):
        return site
    known = [(name, sites) for name, sites in known if name_key(name) not in gazetteer().not_places]
    if len(known) == 1 and (site := _alone(*known[0])):
        return site
    is_address = len(mentions) == 2 and "," in text
    if is_address and (site := _area_of_address(mentions[0][1], *mentions[1])):
        return site
    return _shared_country([_alone(name, sites) for name, sites in known])


def likeliest(sites: list[Site]) -> Site | None:
    """The smallest site that nearly all the renown behind one name agrees on."""
    if not sites:
        return None
    leader = max(sites, key=_renown)
    if leader.level != Level.COUNTRY:
        # "São Paulo" means the city before the state, but "Kansas" does not mean Kansas City.
        towns = (s for s in sites if s.level == Level.TOWN and _is_seat(s, leader))
        leader = max(towns, key=_renown, default=leader)
    country = _country_of(leader)
    for reading in (leader, country):
        agreeing = (site for site in sites if site.holds(reading) or reading.holds(site))
        if _total(agreeing) >= CERTAINTY * _total(sites):
            return reading
    return None


def _mentions(part: str) -> list[tuple[str, list[Site]]]:
    """A part as one name, or else as two that agree: "Austin TX"."""
    named = gazetteer().named
    words = _BETWEEN_WORDS.split(part)
    if (whole := named(part) or named(_KIND_OF_PLACE.sub("", part))) or len(words) > _MOST_WORDS:
        return [(part, whole)]
    for cut in range(len(words) - 1, 0, -1):
        first, second = " ".join(words[:cut]), " ".join(words[cut:])
        if (inner := named(first)) and (outer := named(second)) and _agreed([inner, outer]):
            return [(first, inner), (second, outer)]
    return [(part, [])]


def _agreed(mentions: list[list[Site]]) -> Site | None:
    """The site of one name that lies within a site of each of the others."""
    for own in mentions:
        others = [sites for sites in mentions if sites is not own]
        fitting = [
            site
            for site in own
            if site.use != Use.CODE and all(any(o.holds(site) for o in sites) for sites in others)
        ]
        if fitting:
            return likeliest(fitting)
    return None


def _alone(name: str, sites: list[Site]) -> Site | None:
    sites = [site for site in sites if site.use != Use.CODE]
    site = likeliest(sites)
    if site is None or not name.isascii():
        return site
    if site.level == Level.COUNTRY and site in sites:
        return site
    return site if site.population >= _FEWEST_PEOPLE[site.use, len(name) <= _SHORT_NAME] else None


def _area_of_address(inner: list[Site], name: str, outer: list[Site]) -> Site | None:
    """In "Dublin, NH" the town is too small to be known, but the state is plain."""
    if any(site.level == Level.COUNTRY and site.use == Use.OWN for site in inner):
        return None
    if states := [s for s in outer if s.level == Level.PROVINCE and s.use == Use.CODE]:
        # A state's code after a comma is above all an American habit.
        return max(states, key=lambda state: state.country == "US") if name.isupper() else None
    area = _alone(name, outer) if name_key(name) not in gazetteer().not_places else None
    return area if area and area.level != Level.TOWN else None


def _shared_country(sites: list[Site | None]) -> Site | None:
    countries = {site.country if site else None for site in sites}
    return _country_of(sites[0]) if len(countries) == 1 and sites[0] else None


def _country_of(site: Site) -> Site:
    return site._replace(level=Level.COUNTRY, division="", latitude=0, longitude=0)


def _is_seat(town: Site, namesake: Site) -> bool:
    is_large = 5 * town.population >= namesake.population or not namesake.division
    return town.country == namesake.country and is_large


def _renown(site: Site) -> float:
    return site.renown * (_DOUBT_OF_OTHER_NAMES if site.use == Use.OTHER else 1)


def _total(sites: Iterable[Site]) -> float:
    return sum(map(_renown, sites))
