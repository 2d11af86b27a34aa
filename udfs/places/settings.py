"""Which regions have boards, and how posts are placed in them."""

from pydantic import Field

from udfs.tunables import Tunables


class ExtraPlace(Tunables):
    """A region of the operator's own: a town, a district, a campus."""

    woeid: int = Field(gt=1, lt=4_000_000_000)
    """Its id: a real WOEID, or any number that is free."""
    name: str = Field(min_length=1)
    """Its name on boards, and in geotags and profiles."""
    parent: int = 1
    """The id of the region that holds it. An extra place may be the parent of a later one."""
    aliases: tuple[str, ...] = ()
    """Its other names in geotags and profiles."""
    latitude: float | None = Field(default=None, ge=-90, le=90)
    """Its centre, in degrees. With no centre, posts are placed in it by name only."""
    longitude: float | None = Field(default=None, ge=-180, le=180)
    """Its centre, in degrees."""
    radius_km: float | None = Field(default=None, gt=0)
    """How far it reaches from its centre, in kilometres. The default is `city_radius_km`."""
    time_zone: str | None = None
    """Its IANA time zone. The default is its parent's."""


class PlaceSettings(Tunables):
    states: bool = False
    """Give boards to the states of Australia, Brazil, Canada, Germany, the UK and the US."""
    city_radius_km: float = Field(default=30, gt=0)
    """How far a city reaches from its centre, in kilometres."""
    use_profiles: bool = True
    """Place a post that has no geotag by its account's location text, if that is unambiguous."""
    extra: tuple[ExtraPlace, ...] = ()
    """More regions, each with `woeid`, `name`, `parent`, `latitude`, `longitude`, `radius_km`,
    `aliases` and `time_zone`. Only the first two are required."""
