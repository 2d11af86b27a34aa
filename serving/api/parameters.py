"""Parameters that several routes take."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType
from werkzeug.exceptions import NotFound

from serving.service import Service

Woeid = Annotated[int, Meta(description="A region. 1 is the world.", examples=[1], ge=1, le=2**53)]
Count = Annotated[int, Meta(description="The most rows to return.", ge=1, le=100)]
Language = Annotated[
    str, Meta(description="A language, such as `ja`.", pattern=r"^[A-Za-z]{2,3}([-_][\w-]{1,20})?$")
]
Topic = Annotated[str, Meta(description="In any spelling.", pattern=r"\S", max_length=200)]
UserId = Annotated[str, Meta(min_length=1, max_length=200)]
Link = Annotated[str, Meta(pattern=r"^https?://[^\x00-\x20/?#][^\x00-\x20]*$", max_length=2000)]
Line = Annotated[str, Meta(pattern=r"\S", max_length=500)]


def requiring(how_many: Literal["oneOf", "anyOf"], *fields: str) -> Meta:
    """Tells OpenAPI what a body's `__post_init__` checks: that one, or any, of `fields` is set."""
    options = [{"required": [name], "properties": {name: {"type": "string"}}} for name in fields]
    return Meta(extra_json_schema={"allOf": [{how_many: options}]})


def known(woeid: int, service: Service) -> int:
    if woeid not in service.places.by_id:
        raise NotFound(f"no place has the woeid {woeid}; see /api/v1/trends/available")
    return woeid


def base_language(tag: str | UnsetType) -> str | None:
    """`pt-BR` is `pt`."""
    return None if tag is UNSET else tag[:3].rstrip("-_").lower()
