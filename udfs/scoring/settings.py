"""Settings of scoring: table `[scoring]`."""

from pydantic import Field

from udfs.tunables import Tunables


class ScoringSettings(Tunables):
    min_accounts: float = Field(default=6, ge=1)
    """Fewest accounts, weighted by trust, that can make a trend in any region."""
    floor_factor: float = Field(default=0.4, ge=0)
    """A topic needs this many accounts times the square root of its region's posts."""
    min_ratio: float = Field(default=2.0, gt=1)
    """Times its normal share of posts that a topic must reach. A slow rise needs 1.5 of that."""
    significance: float = Field(default=9.0, gt=0)
    """Log-likelihood ratio that a surge needs, before the allowance for how many are tested."""
    rising_at: float = Field(default=0.6, gt=0, le=1)
    """Share of the way to being listed, from 0 to 1, at which a topic is called rising."""
    linger_minutes: float = Field(default=10, ge=1)
    """Minutes that a trend stays listed after it was last above normal. A slow one stays longer."""
    normal_hours: float = Field(default=12, gt=0)
    """Hours over which a trend's new level becomes its normal."""
