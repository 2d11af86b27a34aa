"""Settings of trust: table `[trust]`."""

from pydantic import Field

from udfs.tunables import Tunables


class TrustSettings(Tunables):
    voice_minutes: int = Field(default=30, ge=1)
    """Minutes for which an account must leave a topic alone before it counts for it again."""
    mature_days: float = Field(default=30, gt=0)
    """Days of age at which an account has its full weight."""
    newborn_weight: float = Field(default=0.2, ge=0, le=1)
    """Weight, from 0 to 1, of an account on the day that it was made."""
    busy_posts: float = Field(default=12, gt=0)
    """Posts in ten minutes beyond which an account's weight falls."""
    most_tags: int = Field(default=6, ge=1)
    """Tags in one post beyond which they share the weight of that many."""
    hold_above: float = Field(default=0.5, gt=0, le=1)
    """Chance of a campaign, from 0 to 1, above which a topic is held."""
    evidence_bias: float = -5.0
    """Log-odds of a campaign with no evidence. `groundswell train` fits it."""
    evidence_weights: dict[str, float] = {
        "deleted_soon": 18.0,
        "known_ring": 12.0,
        "copied_text": 10.0,
        "born_together": 9.0,
        "stuffed": 9.0,
        "repeating": 8.0,
        "hollow_reposts": 6.0,
        "low_trust": 5.5,
        "lockstep": 3.5,
        "same_few_words": 2.5,
        "strangers": 0.5,
        "one_place": 0.5,
    }
    """Log-odds that each kind of evidence adds at full strength. `groundswell train` fits them."""
