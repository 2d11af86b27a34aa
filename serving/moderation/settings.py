"""The operator's rules for what may be shown."""

from pathlib import Path

import regex
from platformdirs import user_data_path
from pydantic import Field, field_validator

from udfs.tunables import Tunables


class ModerationSettings(Tunables):
    log: Path = Field(default_factory=lambda: user_data_path("groundswell") / "decisions.jsonl")
    """The file of decisions, kept beside Redis. By default it is in the user's data folder."""

    require_approval: bool = False
    """Whether every new trend waits in the queue until a moderator approves it."""

    blocked_terms: tuple[str, ...] = ()
    """Topics that are never shown, in any spelling."""

    blocked_patterns: tuple[str, ...] = ()
    """Regular expressions, without case. A topic or a text that one is found in is never shown."""

    spam_hours: float = Field(default=30 * 24, gt=0)
    """How long a topic marked as spam stays blocked, in hours."""

    repeated_holds: int = Field(default=3, ge=2)
    """A topic held on this many occasions in a week, each an hour or more apart, is blocked."""

    repeated_hold_hours: float = Field(default=24, gt=0)
    """How long such a topic stays blocked, in hours."""

    @field_validator("blocked_patterns")
    @classmethod
    def _require_valid(cls, patterns: tuple[str, ...]) -> tuple[str, ...]:
        for pattern in patterns:
            require_valid(pattern)
        return patterns


def require_valid(pattern: str) -> None:
    try:
        matches_everything = regex.search(pattern, "")
    except regex.error as error:
        raise ValueError(f"{pattern!r} is not a regular expression: {error}") from None
    if matches_everything:
        raise ValueError(f"{pattern!r} matches the empty text, so it could block everything")
