"""How the API answers, and whom."""

from typing import Annotated

from pydantic import Field, SecretStr

from udfs.tunables import Tunables

Token = Annotated[SecretStr, Field(min_length=1)]


class ApiSettings(Tunables):
    token: Token | None = None
    """The operator's bearer token, which opens every route. With none, `/internal` is closed."""

    moderator_tokens: dict[str, Token] = Field(default_factory=dict)
    """A token for each moderator, by name. It opens the moderation routes, and signs decisions."""

    frontend_token: Token | None = None
    """The token of the operator's own frontend. It opens `user_id`, profiles and `promoted`."""

    search_url: str = Field(
        default="/#/{woeid}/trend/{query}", pattern=r"^(https?://|/).*\{query\}"
    )
    """Where a trend links to, with its `{query}` and `{woeid}`. The default is our own page."""

    post_url: str | None = Field(default=None, pattern=r"^(https?://|/)")
    """Where a post links to, with `{id}` and `{author}`. By default posts have no link."""

    cors_origins: tuple[str, ...] = ()
    """Origins whose pages may read the public routes. `*` is any."""

    notice: str | None = None
    """A line to send with every board and show on the page, such as "These posts are made up"."""

    cache_seconds: int = Field(default=5, ge=0)
    """How long a cache may keep a public reply. A suppression takes that much longer behind it."""

    stale_seconds: int = Field(default=120, gt=0)
    """The age at which a live board says that it is stale."""

    redis_wait_seconds: float = Field(default=0.25, gt=0)
    """How long a public request waits for a profile or for details, before it does without."""

    fill_below: int = Field(default=5, ge=0)
    """A city or state with fewer trends than this is filled from its country. 0 turns that off."""

    reserve_price: int = Field(default=1000, ge=1)
    """The least that one showing of a promoted trend costs, in millionths of the currency."""
