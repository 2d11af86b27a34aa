"""One row of `POSTS`, as a format hands it over."""

import reprlib

import mmh3
from msgspec import Struct

LONGEST_NAME = 512  # Of an id, an account or a given topic.

Id = str | int
Stamp = str | int | float


class BadRecord(Exception):
    """A record that cannot be used. The message is its cause."""


class Post(Struct, kw_only=True, gc=False):
    """The fields are those of `udfs.posts.record.POSTS`. An account's date is left as written."""

    kind: int = 0
    time: int | None = None
    id: str | None = None
    author: str | None = None
    handle: str | None = None
    text: str | None = None
    topics: str | None = None
    lang: str | None = None
    place: int = 1
    repost_of: str | None = None
    sensitive: bool = False
    account_created: Stamp | None = None
    followers: int | None = None
    following: int | None = None
    bare_profile: bool | None = None
    bot: bool | None = None
    age_group: str | None = None


def exact_id(value: Id | float | None) -> str:
    """An id as text, or "" if it is missing or has been through a float and lost its end."""
    return "" if value is None or isinstance(value, float) else str(value)


def derived_id(author: str, time: int, text: str) -> str:
    """An id for a post that has none, the same in any file."""
    return mmh3.hash_bytes(f"{author}\n{time // 1000}\n{text}")[:12].hex()


def is_public(visibility: str | None) -> bool:
    """A post that says nothing of its visibility is public. One that says anything else is not."""
    return visibility is None or visibility.strip().lower() == "public"


def is_bare(has_bio: bool | None, has_avatar: bool | None) -> bool | None:
    if has_bio or has_avatar:
        return False
    return None if has_bio is None or has_avatar is None else True


def shown(value: object) -> str:
    """A user's value, short and safe to print in a message."""
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 60
    return brief.repr(value)
