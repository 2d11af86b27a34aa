"""Settings of ranking: table `[ranking]`."""

from pydantic import Field

from udfs.tunables import Tunables


class RankingSettings(Tunables):
    board_size: int = Field(default=50, ge=1, le=200)
    """Trends that a board holds. Those beyond the 30 shown move up when others are suppressed."""
    half_life_minutes: float = Field(default=10, gt=0)
    """Minutes in which a trend's peak loses half of its score."""
    fresh_hours: float = Field(default=6, gt=0)
    """Hours over which a new trend's double score fades to a single one."""
    per_category: int = Field(default=3, ge=1)
    """Trends of one category in the top ten, where others qualify."""
    category_bonus: dict[str, float] = {}
    """A factor on the score of each category named, such as `{ News = 1.5 }`."""
    hourly_floors: dict[str, int] = {}
    """Fixed floors in posts an hour, by kind of region, such as `{ world = 10000, city = 100 }`."""
