"""A route is a function. Its annotations parse the request and make its OpenAPI entry.

The first argument is the service. `query` is the query string, `body` is the JSON body,
`caller` is who asks, and any other argument is a part of the path.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, get_type_hints
from urllib.parse import parse_qsl
from wsgiref.types import WSGIEnvironment

import msgspec
from flask import Flask, Response, request
from werkzeug.exceptions import BadRequest
from werkzeug.routing import BaseConverter

from serving.http.access import Caller, Role
from serving.service import Service


def _number(written: str) -> float:
    """To JSON Schema, 24.0 is an integer."""
    number = float(written)
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


_JSON = msgspec.json.Decoder(float_hook=_number)


class AnyText(BaseConverter):
    """A part of a path that may hold anything, slashes too."""

    regex = "(?s:.+?)"
    part_isolating = False


@dataclass(frozen=True)
class Route:
    method: str
    path: str  # As OpenAPI writes it.
    handler: Callable[..., Any]
    tag: str
    role: Role | None
    status: int

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    def mount(self, app: Flask, service: Service) -> None:
        def view(**path: str) -> Response:
            body = self.answer(service, request.environ, path)
            return Response(body, self.status, content_type="application/json")

        rule = re.sub(r"\{(\w+)\}", r"<text:\1>", self.path)
        app.add_url_rule(rule, self.handler.__name__, view, methods=[self.method])

    def answer(self, service: Service, environ: WSGIEnvironment, path: dict[str, str]) -> bytes:
        caller, hints = Caller(environ, service.api), self.hints
        if self.role:
            caller.require(self.role)
        arguments = {name: _convert(text, hints[name], name) for name, text in path.items()}
        if "caller" in hints:
            arguments["caller"] = caller
        if "query" in hints:
            fields = parse_qsl(environ.get("QUERY_STRING", ""), keep_blank_values=True)
            arguments["query"] = _convert(dict(fields), hints["query"], "parameter")
        if "body" in hints:
            arguments["body"] = _decode(request.get_data(), hints["body"])
        reply = self.handler(service, **arguments)
        return b"" if reply is None else msgspec.json.encode(reply)


class Routes(list[Route]):
    """The routes of one section of the API."""

    def __init__(self, tag: str, role: Role | None = None) -> None:
        self._tag, self._role = tag, role

    def __call__[Handler: Callable[..., Any]](
        self, request_line: str, status: int = 200
    ) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            method, path = request_line.split()
            self.append(Route(method, path, handler, self._tag, self._role, status))
            return handler

        return register


def _convert(text: object, kind: Any, what: str) -> Any:
    try:
        return msgspec.convert(text, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadRequest(f"bad {what}: {error}".replace("`$.", "`")) from None


def _decode(body: bytes, kind: Any) -> Any:
    try:
        return msgspec.convert(_JSON.decode(body), kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadRequest(f"bad body: {error}") from None
