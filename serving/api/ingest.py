"""Posts over HTTP, for a pipeline that does not write to Kafka itself."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct, json
from werkzeug.exceptions import BadRequest, ServiceUnavailable

from serving.http.routes import Routes
from serving.intake import Intake
from serving.service import Service
from udfs.errors import UserError

if TYPE_CHECKING:
    from udfs.posts.parser import Parser

EXAMPLE = {
    "tweet_id": "1001",
    "user_id": "42",
    "topics": ["#Eclipse", "solar eclipse"],
    "geo": {"country": "US", "city": "San Francisco"},
    "timestamp": "2024-04-08T18:10:00Z",
}

POST_NEEDS = ("tweet_id", "user_id", "timestamp")
SHAPE = {"anyOf": [{"required": POST_NEEDS}, {"required": ["type"]}]}

Record = Annotated[
    dict[str, Any],
    Meta(description="A native post or notice.", examples=[EXAMPLE], extra_json_schema=SHAPE),
]

routes = Routes("Ingest", "operator")


class Receipt(Struct):
    accepted: int
    skipped: Annotated[int, Meta(description="Not public, so they went no further.")]


@routes("POST /internal/topics/ingest", 202)
def ingest(
    service: Service, body: Record | Annotated[list[Record], Meta(max_length=10_000)]
) -> Receipt:
    """Hand one record, or a list, to the job. The reply comes once Kafka has them all.

    If one is bad, none is taken. After a 503, send them again: a post counts once.
    """
    records = body if isinstance(body, list) else [body]
    lines = [json.encode(record) for record in records]
    parsed = _parser(service).parse(lines)
    if faults := [*_incomplete(records)] or parsed.rejects:
        raise BadRequest("; ".join(f"record {index}: {cause}" for index, cause in faults[:5]))
    if service.intake is None:
        raise ServiceUnavailable("no Kafka is set up here (see kafka.servers)")
    public = [lines[index] for index in parsed.posts["line"].unique(maintain_order=True)]
    _send(public, service.intake, service)
    return Receipt(len(public), len(lines) - len(public))


def _incomplete(records: list[Record]) -> Iterator[tuple[int, str]]:
    for index, record in enumerate(records):
        missing = [f"`{name}`" for name in POST_NEEDS if name not in record]
        if missing and record.get("type") in (None, "post"):
            yield index, f"a post needs {' and '.join(missing)}"


def _send(lines: list[bytes], intake: Intake, service: Service) -> None:
    if not service.intake_slots.acquire(blocking=False):
        raise ServiceUnavailable("too many requests are waiting for Kafka", retry_after=1)
    try:
        intake(lines)
    except UserError as error:
        raise ServiceUnavailable(str(error), retry_after=1) from None
    finally:
        service.intake_slots.release()


@cache
def _parser(service: Service) -> Parser:
    """The job's own, so that what is accepted here is not refused there. It loads Polars."""
    from udfs.posts.parser import Parser

    return Parser(service.settings.input, service.settings.places)
