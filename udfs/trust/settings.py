"""Settings of trust: table `[trust]`."""

from pydantic import Field

from udfs.tunables import Tunables


class TrustSettings(Tunables):
    voice_minutes: int = Field(30, ge=1)
    """Minutes for which an account must leave a topic alone before it counts for it again."""
    mature_days: float = Field(30, gt=0)
    """Days of age at which an account has its full weight."""
    newborn_weight: float = Field(0.2, ge=0, le=1)
    """Weight, from 0 to 1, of an account on the day that it was made."""
    busy_posts: float = Field(12, gt=0)
    """Posts in ten minutes beyond which an account's weight falls."""
    most_tags: int = Field(6, ge=1)
    """Tags in one post beyond which they share the weight of that many."""
    hold_above: float = Field(0.5, gt=0, le=1)
    """Chance of a campaign, from 0 to 1, above which a topic is held."""
    evidence_bias: float = -5.0
    """Log-odds of a campaign with no evidence. `groundswell train` fits it."""
    evidence_weights: dict[str, float] = {
        "copied_text": 8.0,
        "deleted_soon": 10.0,
        "known_ring": 10.0,
        "low_trust": 6.0,
        "same_few_words": 2.5,
        "strangers": 1.0,
        "lockstep": 3.5,
        "born_together": 7.0,
        "one_place": 1.0,
    }
    """Log-odds that each kind of evidence adds at full strength. `groundswell train` fits them."""
