"""Affinities: how much a user cares about a category or a topic, from 0 to 1."""

from collections.abc import Collection, Iterable, Mapping
from statistics import fmean
from typing import Literal

from serving.moderation.terms import name_key
from sinks.redis.profiles import Profile
from udfs.categories.classifier import CATEGORIES
from udfs.places.tree import WORLD, Places

Engagement = Literal["click", "like", "repost", "reply", "post", "dismiss"]

# How much of the way to 1 an engagement moves an affinity. A dismissal moves it towards 0.
STEPS: dict[Engagement, float] = {
    "click": 0.05,
    "like": 0.1,
    "repost": 0.2,
    "reply": 0.2,
    "post": 0.2,
    "dismiss": -0.5,
}
HALF_LIFE_SECONDS = 30 * 24 * 3600
INHERITED = 0.5  # The part of followed accounts' affinities that a follower takes on.
FORGOTTEN_BELOW = 0.01
MOST_LEARNED = 50
STRONG = 0.7  # An interest that is worth a notification.


def learned_at(profile: Profile, now: float) -> dict[str, float]:
    left = 0.5 ** (max(now - profile.updated_at, 0) / HALF_LIFE_SECONDS)
    return {name: affinity * left for name, affinity in profile.learned.items()}


def affinities(profile: Profile, now: float) -> dict[str, float]:
    """By key. What a user has stated overrules what was learned, and does not fade."""
    named = (*learned_at(profile, now).items(), *profile.stated.items())
    return {name_key(name): affinity for name, affinity in named}


def engaged(learned: Mapping[str, float], name: str, how: Engagement) -> dict[str, float]:
    name = _spelt_as_in(learned, name)
    affinity, step = learned.get(name, 0), STEPS[how]
    return {**learned, name: affinity + step * (1 - affinity if step > 0 else affinity)}


def with_inherited(
    learned: Mapping[str, float], followed: Collection[Profile], now: float
) -> dict[str, float]:
    """Raised to the followed accounts' mean taste in categories. Topics would tell too much."""
    tastes = [affinities(account, now) for account in followed]
    raised = dict(learned)
    for category in CATEGORIES if tastes else ():
        name = _spelt_as_in(learned, category)
        mean = fmean(taste.get(name_key(category), 0) for taste in tastes)
        raised[name] = max(learned.get(name, 0), INHERITED * mean)
    return raised


def strongest(learned: Mapping[str, float]) -> dict[str, float]:
    ranked = sorted(learned.items(), key=lambda pair: -pair[1])[:MOST_LEARNED]
    return {name: affinity for name, affinity in ranked if affinity >= FORGOTTEN_BELOW}


def audience(key: str, woeid: int) -> str:
    """The entry of the index for those who want to hear of a topic or category in a region."""
    return f"{woeid}/{key}"


def wanted_keys(profile: Profile, now: float) -> set[str]:
    """The topics and categories that a user would want to be told of."""
    strong = {key for key, affinity in affinities(profile, now).items() if affinity >= STRONG}
    return strong.union(map(name_key, profile.followed_topics))


def audiences(profile: Profile, places: Places, now: float) -> list[str]:
    regions = places.lineage(profile.home or WORLD)
    return sorted(audience(key, woeid) for key in wanted_keys(profile, now) for woeid in regions)


def _spelt_as_in(learned: Iterable[str], name: str) -> str:
    return next((known for known in learned if name_key(known) == name_key(name)), name)
