"""Sites: the towns, provinces and countries that people name. Far more than have boards."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

from udfs.places.tree import km_between

_NOT_SPELT = re.compile(r"[\W_]+")
_PLAIN_LETTERS = str.maketrans("ıłøđ", "ilod")
_TOWN_KM, _PROVINCE_KM = 40, 150  # How far each reaches, for want of its borders.


class Level(IntEnum):
    COUNTRY = 0
    PROVINCE = 1
    TOWN = 2


class Use(IntEnum):
    """How far a name can be trusted to mean its site."""

    OWN = 0  # Its usual name.
    OTHER = 1  # Another name: foreign, former or informal.
    CODE = 2  # An abbreviation, which means something only after another name.


class Site(NamedTuple):
    level: int
    country: str
    division: str  # GeoNames' code for the first-level division; "" where it is not known.
    latitude: float  # Zero but for a town, and a province that is named after one.
    longitude: float
    population: int
    renown: float  # How likely it is to be the one meant, beside others of its name.
    use: int = Use.OWN  # Of the name that it was found by.

    def holds(self, other: Site) -> bool:
        if self.country != other.country or self.level > other.level:
            return False
        if self.latitude and other.latitude:
            apart = km_between(self.latitude, self.longitude, other.latitude, other.longitude)
            return apart <= (_TOWN_KM if self.level == Level.TOWN else _PROVINCE_KM)
        return not self.division or self.division == other.division


def name_key(name: str) -> str:
    """A name without case, accents, spaces or punctuation."""
    if not name.isascii():
        name = unicodedata.normalize("NFKD", name).casefold().translate(_PLAIN_LETTERS)
    return _NOT_SPELT.sub("", name.lower())
