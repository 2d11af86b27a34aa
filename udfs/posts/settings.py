"""How input is read, and its limits."""

from typing import Literal

from pydantic import Field, field_validator

from udfs.posts.times import zone_named
from udfs.tunables import Tunables


class InputSettings(Tunables):
    text_column: str | None = None
    """The column that holds a post's text, where it has no usual name."""
    author_column: str | None = None
    """The column that holds a post's account, where it has no usual name."""
    time_column: str | None = None
    """The column that holds a post's time, where it has no usual name. `A+B` joins two."""
    id_column: str | None = None
    """The column that holds a post's id, where it has no usual name."""
    timezone: str | None = None
    """The zone of times in tables that name none: `Europe/Paris` or `+05:30`. Unset means UTC."""
    day_order: Literal["dmy", "mdy"] | None = None
    """How to read a date such as 01/02/2024, where the rest of the file does not show it."""
    encoding: str | None = None
    """The encoding of files, such as `cp1251`. Unset means that it is detected."""
    max_record_bytes: int = Field(default=16 << 20, gt=0)
    """The largest record, in bytes. A page of posts from an API is one record."""
    max_text_length: int = Field(default=25_000, gt=0)
    """The longest text of a post, in characters."""
    max_topics: int = Field(default=100, gt=0)
    """The most topics that a record may give beside its text."""
    max_hours_ahead: float = Field(default=24, ge=0)
    """How far a record may be dated ahead of this machine's clock, in hours."""

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, name: str | None) -> str | None:
        if name is not None and zone_named(name) is None:
            raise ValueError(f"{name!r} is not a zone such as Europe/Paris or +05:30")
        return name

    @field_validator("encoding")
    @classmethod
    def _is_an_encoding(cls, name: str | None) -> str | None:
        try:
            "text".encode(name or "utf-8")
        except LookupError:
            raise ValueError(f"{name!r} is not an encoding such as utf-8 or cp1252") from None
        return name
