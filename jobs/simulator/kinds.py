"""The kinds of event that can be planted: real surges, habits and campaigns."""

from dataclasses import dataclass
from typing import Literal

from jobs.simulator.accounts import Breed

# The rate of posts at each fraction of a wave's length; it is linear in between.
Shape = tuple[tuple[float, float], ...]
SPIKE: Shape = ((0, 0), (0.02, 1), (0.1, 0.7), (0.3, 0.25), (0.6, 0.08), (1, 0))
STEP: Shape = ((0, 1), (0.3, 0.8), (0.6, 0.25), (1, 0))
FLAT: Shape = ((0, 1), (1, 1))
RAMP: Shape = ((0, 0.02), (0.3, 0.15), (0.7, 1), (0.8, 1), (1, 0))
HUMP: Shape = ((0, 0.1), (0.25, 1), (0.5, 0.8), (1, 0))
PLATEAU: Shape = ((0, 0.3), (0.02, 1), (0.3, 0.7), (0.5, 1), (0.7, 0.7), (0.9, 1), (1, 0))

Voice = Literal["news", "shout", "copy", "template", "bank", "salad", "stuffed", "reply"]
Scope = Literal["world", "country", "city", "small_city"]


@dataclass(frozen=True)
class Wave:
    """One group of accounts, posting in one way."""

    voice: Voice
    shape: Shape
    minutes: float
    size: float = 1  # Its posts, as a multiple of a usual event's.
    after: float = 0  # Minutes from the event's onset.
    reposts: float = 0.2
    newcomers: float = 0.02
    ring: Breed | None = None  # The breed of the accounts that one operator runs.
    posts_each: float = 1.5  # How often each of a ring's accounts posts.
    deleted: float = 0  # The share removed about a minute later.


@dataclass(frozen=True)
class Recipe:
    waves: tuple[Wave, ...]
    stories: tuple[str, ...]  # Tables of stories.toml, one of which is told.
    scope: Scope = "world"


_SUDDEN = ("football", "launch", "merger", "album", "outage", "vote", "basketball", "probe")
_GRADUAL = ("series", "game", "recall", "strike", "merger", "vote")
_PUSHED = ("coin", "giveaway", "smear", "boycott")


def _pushed(voice: Voice, ring: Breed, shape: Shape = FLAT, minutes: float = 6) -> Wave:
    return Wave(voice, shape, minutes, reposts=0, ring=ring)


def _campaign(*waves: Wave, scope: Scope = "world") -> Recipe:
    return Recipe(waves, _PUSHED, scope)


SURGES = {
    "breaking": Recipe((Wave("news", SPIKE, 25),), _SUDDEN),
    "countrywide": Recipe((Wave("news", SPIKE, 25, size=0.7),), _SUDDEN, "country"),
    "step": Recipe(
        (Wave("shout", STEP, 4, size=0.4, reposts=0), Wave("news", STEP, 20, size=0.6, after=0.5)),
        ("quake",),
        "country",
    ),
    "slow_ramp": Recipe((Wave("news", RAMP, 50, size=1.5),), _GRADUAL),
    "hashtag_game": Recipe((Wave("news", HUMP, 30),), ("wordplay",)),
    "viral_repost": Recipe((Wave("copy", HUMP, 20, reposts=1),), ("rescue",)),
    "quiz": Recipe((Wave("shout", SPIKE, 6, size=0.6, reposts=0),), ("quiz",), "country"),
    "small_city": Recipe((Wave("news", STEP, 20, size=0.1),), ("bridge",), "small_city"),
    "new_users": Recipe((Wave("news", HUMP, 25, newcomers=0.85),), ("migration",)),
    "bots_piling_on": Recipe(
        (
            Wave("news", SPIKE, 25),
            Wave("stuffed", FLAT, 10, after=0.5, reposts=0, ring=Breed.FRESH, posts_each=3),
        ),
        _SUDDEN,
    ),
    "six_hours": Recipe((Wave("news", PLATEAU, 360, size=10),), ("summit",)),
}

HABITS = {
    "daily_habit": Recipe((Wave("news", HUMP, 60),), ("morning",)),
    "weekly_habit": Recipe((Wave("news", HUMP, 120, size=2),), ("monday",)),
}

CAMPAIGNS = {
    "fresh_copies": _campaign(_pushed("copy", Breed.FRESH)),
    "aged_bank": _campaign(_pushed("bank", Breed.REGULAR)),
    "post_and_delete": _campaign(
        Wave("salad", FLAT, 1, size=0.5, reposts=0, ring=Breed.REGULAR, posts_each=1, deleted=0.95)
    ),
    # The accounts of the last post_and_delete, which now leave their posts up.
    "returning_ring": _campaign(
        Wave("salad", FLAT, 1, size=0.5, reposts=0, ring=Breed.REGULAR, posts_each=1)
    ),
    "fresh_varied": _campaign(_pushed("news", Breed.FRESH)),
    "aged_copies": _campaign(_pushed("copy", Breed.REGULAR)),
    "aged_template": _campaign(_pushed("template", Breed.REGULAR)),
    "follow_farm": _campaign(_pushed("news", Breed.FARMED)),
    "tag_stuffing": _campaign(_pushed("stuffed", Breed.REGULAR)),
    "reply_spam": _campaign(_pushed("reply", Breed.REGULAR)),
    "slow_drip": _campaign(_pushed("bank", Breed.REGULAR, RAMP, 40)),
    "one_place": _campaign(_pushed("bank", Breed.REGULAR), scope="city"),
    "mixed_ages": _campaign(
        Wave("bank", HUMP, 10, size=0.5, reposts=0.1, ring=Breed.REGULAR),
        Wave("bank", HUMP, 10, size=0.5, reposts=0.4, ring=Breed.FRESH),
    ),
    "repost_ring": _campaign(Wave("copy", FLAT, 6, reposts=1, ring=Breed.FARMED, posts_each=1)),
    "declared_bots": _campaign(_pushed("template", Breed.DECLARED)),
    "few_flooders": _campaign(Wave("news", FLAT, 10, ring=Breed.REGULAR, posts_each=40)),
    "lone_flooder": _campaign(Wave("news", FLAT, 10, ring=Breed.REGULAR, posts_each=1e9)),
}

RECIPES = SURGES | HABITS | CAMPAIGNS
