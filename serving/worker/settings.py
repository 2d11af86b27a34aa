"""The extensions. Each is off until its address is set."""

from typing import Annotated, Self

from pydantic import Field, SecretStr, model_validator

from udfs.tunables import Tunables

Url = Annotated[str, Field(pattern=r"^https?://\S+$")]


class WorkerSettings(Tunables):
    model_url: Url | None = None
    """The base of an OpenAI-compatible API, usually ending in `/v1`. It is sent public posts."""

    model: str | None = None
    """The name of the model that writes summaries."""

    model_key: SecretStr | None = None
    """The API's key, if it needs one."""

    model_calls_per_hour: int = Field(default=120, ge=1)
    """The most calls to the model in an hour, over all workers."""

    push_url: Url | None = None
    """The operator's push service, which is sent notifications for users."""

    push_secret: SecretStr | None = None
    """The key that those are signed with."""

    notify_after_seconds: int = Field(default=120, ge=0)
    """How long a breaking trend must stand before users are told. Late-seen fakes leave by then."""

    notifications_per_day: int = Field(default=3, ge=1)
    """The most that one user gets in any 24 hours."""

    feeds: tuple[Url, ...] = ()
    """RSS and Atom feeds, whose headlines are matched to topics."""

    feed_seconds: int = Field(default=300, ge=1)
    """How often each feed is read, in seconds."""

    timeout_seconds: float = Field(default=30, gt=0)
    """How long to wait for a model, a webhook or a feed. A dead worker's task is taken up by
    another after three times this."""

    @model_validator(mode="after")
    def _require_pairs(self) -> Self:
        if self.model_url and not self.model:
            raise ValueError("model_url needs a model")
        if self.push_url and not self.push_secret:
            raise ValueError("push_url needs a push_secret")
        return self
