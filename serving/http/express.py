"""The reads that carry the traffic, answered in front of Flask.

A public reply depends on its address and on the snapshot alone. So it is made once for each
snapshot, and is then a dictionary look-up. A suppression makes a new snapshot.
"""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.exceptions import HTTPException

from serving.http.headers import Headers, headers_for
from serving.http.routes import Route
from serving.service import Service


class Reply(NamedTuple):
    etag: str | None
    headers: list[tuple[str, str]]
    headers_if_unchanged: list[tuple[str, str]]
    body: list[bytes]


class Express:
    """WSGI middleware. Whatever is not a successful GET of one of `routes` is left to Flask."""

    def __init__(self, app: WSGIApplication, routes: Iterable[Route], service: Service) -> None:
        self._app, self._service = app, service
        self._routes = {route.path: route for route in routes if "{" not in route.path}

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        reply = self._reply(environ) if environ["REQUEST_METHOD"] == "GET" else None
        if reply is None:
            return self._app(environ, start)
        if reply.etag and reply.etag in environ.get("HTTP_IF_NONE_MATCH", ""):
            start("304 Not Modified", reply.headers_if_unchanged)
            return []
        start("200 OK", reply.headers)
        return reply.body

    def _reply(self, environ: WSGIEnvironment) -> Reply | None:
        snapshot, path = self._service.mirror.snapshot, environ["PATH_INFO"]
        key = path, environ.get("QUERY_STRING"), environ.get("HTTP_ORIGIN")
        reply: Reply | None = snapshot.memo.get(key)
        if reply is None and (route := self._routes.get(path)):
            with suppress(HTTPException):
                body = route.answer(self._service, environ, {})
                reply = _ready(body, headers_for(environ, body, self._service.api))
                if reply.etag:
                    snapshot.keep(key, reply)
        return reply


def _ready(body: bytes, headers: Headers) -> Reply:
    bodiless = list(headers.items())
    content = [("Content-Type", "application/json"), ("Content-Length", str(len(body)))]
    return Reply(headers.get("ETag"), bodiless + content, bodiless, [body])
