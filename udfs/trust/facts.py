"""What an account's profile says about it. A fact that is unknown changes nothing."""

import polars as pl

from udfs.trust.settings import TrustSettings

MS_PER_DAY = 86_400_000


def profile_weight(settings: TrustSettings) -> pl.Expr:
    age_days = (pl.col("time") - pl.col("account_created")) / MS_PER_DAY
    maturity = (age_days / settings.mature_days).clip(0, 1).fill_null(1)
    followers, following = pl.col("followers").cast(pl.Int64), pl.col("following")
    is_ignored = (following >= 100) & (followers * 30 < following)
    return (
        (settings.newborn_weight + (1 - settings.newborn_weight) * maturity)
        * _scaled_if(is_ignored, 0.3)
        * _scaled_if(pl.col("bare_profile"), 0.6)
        * _scaled_if(pl.col("bot"), 0.1)
    ).cast(pl.Float32)


def _scaled_if(fact: pl.Expr, factor: float) -> pl.Expr:
    return pl.when(fact).then(factor).otherwise(1.0)
