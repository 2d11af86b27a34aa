"""Every error is JSON that names its cause."""

from flask import Flask, Response
from msgspec import Struct, json
from werkzeug.exceptions import HTTPException, ServiceUnavailable

from sinks.redis.store import UNREACHABLE


class Problem(Struct):
    status: int
    error: str


def answer_errors_in_json(app: Flask) -> None:
    app.register_error_handler(HTTPException, _as_json)
    for kind in UNREACHABLE:
        app.register_error_handler(kind, _redis_is_down)


def _as_json(error: HTTPException) -> Response:
    problem = Problem(error.code or 500, error.description or error.name)
    headers = error.get_headers()
    return Response(json.encode(problem), problem.status, headers, content_type="application/json")


def _redis_is_down(error: Exception) -> Response:
    cause = f"Redis does not answer ({type(error).__name__})"
    return _as_json(ServiceUnavailable(cause, retry_after=1))
