"""When trends of two boards are one story."""

from collections.abc import Iterable, Sequence
from typing import Self

from msgspec import Struct

from serving.moderation.terms import name_key


class Names(Struct, frozen=True, gc=False):
    """The keys of a story, or of several.

    Two stories can share an alias such as "announces". They are one only if the name or a hashtag
    of one is among the names of the other.
    """

    telling: frozenset[str]
    every: frozenset[str]

    @classmethod
    def of(cls, name: str, aliases: Sequence[str] = ()) -> Self:
        tags = (alias for alias in aliases if alias.startswith("#"))
        return cls(
            frozenset(map(name_key, (name, *tags))), frozenset(map(name_key, (name, *aliases)))
        )

    @classmethod
    def joined(cls, stories: Iterable[Self]) -> Self:
        telling, every = set[str](), set[str]()
        for story in stories:
            telling |= story.telling
            every |= story.every
        return cls(frozenset(telling), frozenset(every))

    def overlaps(self, other: Names) -> bool:
        return not (self.telling.isdisjoint(other.every) and self.every.isdisjoint(other.telling))
