"""Users' profiles: set, read, taught and erased by the frontend."""

import time
from collections.abc import Sequence
from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace
from werkzeug.exceptions import NotFound

from serving.api.parameters import Topic, UserId, Woeid, known, requiring
from serving.http.routes import Routes
from serving.moderation.terms import name_key
from serving.personal import interests
from serving.service import Service
from serving.shapes import moment
from sinks.redis.profiles import Profile, Profiles
from udfs.places.tree import WORLD

ACCOUNTS_SAMPLED = 200
DAY = 24 * 3600

Affinities = Annotated[dict[Topic, Annotated[float, Meta(ge=0, le=1)]], Meta(max_length=100)]

routes = Routes("Profiles", "frontend")


class Preferences(Struct, forbid_unknown_fields=True):
    topic_affinities: Annotated[Affinities, Meta(description="By category or topic.")] = {}
    followed_topics: Annotated[list[Topic], Meta(max_length=200)] = []
    followed_accounts: Annotated[list[UserId], Meta(max_length=10_000)] = []
    geo_home: Woeid | None = None


class UserProfile(Preferences, kw_only=True):
    user_id: str
    learned_affinities: dict[str, float]
    last_updated: datetime


class EngagementEvent(Struct, forbid_unknown_fields=True):
    """Something that a user did with a topic, or with a category."""

    type: interests.Engagement
    topic: Topic | None = None
    category: Annotated[Topic, Meta(description="By default, the trend's own.")] | None = None

    def __post_init__(self) -> None:
        if not (self.topic or self.category):
            raise ValueError("an engagement needs a topic or a category")


ABOUT_SOMETHING = requiring("anyOf", "topic", "category")
Batch = Annotated[list[Annotated[EngagementEvent, ABOUT_SOMETHING]], Meta(max_length=100)]
Engagements = Annotated[EngagementEvent | Batch, ABOUT_SOMETHING]


@routes("GET /api/v1/users/{user_id}/profile")
def read_profile(service: Service, user_id: UserId) -> UserProfile:
    """All that a user has stated, and all that has been learned."""
    profiles = Profiles(service.store)
    if (profile := profiles.get(user_id)) is None:
        raise NotFound("that user has no profile")
    return _render(user_id, profile, profiles.followed_accounts(user_id))


@routes("PUT /api/v1/users/{user_id}/profile")
def set_profile(service: Service, user_id: UserId, body: Preferences) -> UserProfile:
    """Replace what a user has stated. What has been learned stays."""
    home = body.geo_home and known(body.geo_home, service)
    profiles, now = Profiles(service.store), time.time()
    followed = _sample(profiles, body.followed_accounts)

    def change(old: Profile) -> Profile:
        learned = interests.with_inherited(interests.learned_at(old, now), followed, now)
        new = Profile(stated=body.topic_affinities, followed_topics=body.followed_topics, home=home)
        return _settled(new, learned, service, now)

    profile = profiles.update(user_id, change, body.followed_accounts)
    return _render(user_id, profile, body.followed_accounts)


@routes("DELETE /api/v1/users/{user_id}/profile", 204)
def erase_profile(service: Service, user_id: UserId) -> None:
    """Erase all that is kept about a user."""
    Profiles(service.store).erase(user_id)


@routes("POST /api/v1/users/{user_id}/engagements", 204)
def engage(service: Service, user_id: UserId, body: Engagements) -> None:
    """Learn from what a user did: one event, or a list."""
    profiles, now = Profiles(service.store), time.time()

    def change(old: Profile) -> Profile:
        learned = interests.learned_at(old, now)
        if old.updated_at // DAY != now // DAY:  # Followed accounts are looked at once a day.
            followed = _sample(profiles, profiles.followed_accounts(user_id))
            learned = interests.with_inherited(learned, followed, now)
        for event in body if isinstance(body, list) else [body]:
            category = event.category or _category_of(event.topic, old.home, service)
            for name in filter(None, (event.topic, category)):
                learned = interests.engaged(learned, name, event.type)
        return _settled(old, learned, service, now)

    profiles.update(user_id, change)


def _settled(profile: Profile, learned: dict[str, float], service: Service, now: float) -> Profile:
    profile = replace(profile, learned=interests.strongest(learned), updated_at=now)
    return replace(profile, audiences=interests.audiences(profile, service.places, now))


def _sample(profiles: Profiles, accounts: Sequence[str]) -> list[Profile]:
    stride = 1 + len(accounts) // ACCOUNTS_SAMPLED
    return list(profiles.get_many(accounts[::stride]).values())


def _category_of(topic: str | None, home: int | None, service: Service) -> str | None:
    snapshot, key = service.mirror.snapshot, name_key(topic or "")
    regions = service.places.lineage(home or WORLD)
    entries = (entry for region in regions for entry in snapshot.listed(region))
    return next((entry.trend.category for entry in entries if key in entry.names.every), None)


def _render(user: str, profile: Profile, accounts: list[str]) -> UserProfile:
    learned = interests.learned_at(profile, time.time())
    return UserProfile(
        user_id=user,
        topic_affinities=profile.stated,
        learned_affinities={name: round(affinity, 3) for name, affinity in learned.items()},
        followed_topics=profile.followed_topics,
        followed_accounts=accounts,
        geo_home=profile.home,
        last_updated=moment(profile.updated_at),
    )
