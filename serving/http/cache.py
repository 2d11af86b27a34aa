"""Headers for caches and browsers, and a cache of our own in front of Flask.

A public reply depends on its address and on the snapshot alone. So it is made once for each
snapshot, and is then a dictionary look-up. A suppression makes a new snapshot.
"""

from collections.abc import Iterable
from typing import NamedTuple
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

import mmh3
from flask import Response, request

from serving.http.access import CALLER
from serving.service import Service
from serving.settings import ApiSettings

PUBLIC_PATHS = ("/api/", "/1.1/", "/2/", "/openapi.json")
REUSABLE = "groundswell.reusable"

Headers = list[tuple[str, str]]


class Reply(NamedTuple):
    etag: str
    headers: Headers
    headers_if_unchanged: Headers
    body: list[bytes]


def finish(response: Response, settings: ApiSettings) -> Response:
    environ, headers = request.environ, response.headers
    headers.add("X-Content-Type-Options", "nosniff")
    is_public = CALLER not in environ and request.path.startswith(PUBLIC_PATHS)
    if is_public and settings.cors_origins:
        headers.update(_cors(environ.get("HTTP_ORIGIN"), settings))
    if is_public and response.status_code == 200 and request.method != "OPTIONS":
        headers.add("Cache-Control", f"public, max-age={settings.cache_seconds}")
        headers.add("ETag", f'"{mmh3.hash128(response.get_data()):032x}"')
        environ[REUSABLE] = _reusable(response)
    elif "Cache-Control" not in headers:
        headers.add("Cache-Control", "private, no-store")
    return response


class ReplyCache:
    """WSGI middleware."""

    def __init__(self, app: WSGIApplication, service: Service) -> None:
        self._app, self._mirror = app, service.mirror

    def __call__(self, environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        if environ["REQUEST_METHOD"] != "GET":
            return self._app(environ, start)
        snapshot = self._mirror.snapshot
        key = (environ["PATH_INFO"], environ.get("QUERY_STRING"), environ.get("HTTP_ORIGIN"))
        if (reply := snapshot.memo.get(key)) is None:
            begun: list[tuple[str, Headers]] = []
            body = self._app(environ, lambda *head: begun.append(head[:2]))  # type: ignore[arg-type]
            if (reply := environ.get(REUSABLE)) is None:
                start(*begun[0])
                return body
            snapshot.keep(key, reply)
        if reply.etag in environ.get("HTTP_IF_NONE_MATCH", ""):
            start("304 Not Modified", reply.headers_if_unchanged)
            return []
        start("200 OK", reply.headers)
        return reply.body  # type: ignore[no-any-return]


def _reusable(response: Response) -> Reply:
    headers = response.headers.to_wsgi_list()
    bodiless = [header for header in headers if not header[0].startswith("Content-")]
    return Reply(response.headers["ETag"], headers, bodiless, [response.get_data()])


def _cors(origin: str | None, settings: ApiSettings) -> dict[str, str]:
    allowed = "*" if "*" in settings.cors_origins else origin
    headers = {} if allowed == "*" else {"Vary": "Origin"}
    if allowed in settings.cors_origins:
        headers["Access-Control-Allow-Origin"] = allowed
        headers["Access-Control-Allow-Headers"] = "Authorization, If-None-Match"
        headers["Access-Control-Expose-Headers"] = "ETag"
    return headers
