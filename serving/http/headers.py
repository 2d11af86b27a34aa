"""What caches and browsers are told about a reply."""

from wsgiref.types import WSGIEnvironment

import mmh3

from serving.http.access import ADMITTED
from serving.settings import ApiSettings

PUBLIC_PATHS = ("/api/", "/1.1/", "/2/", "/openapi.json")

Headers = dict[str, str]


def headers_for(environ: WSGIEnvironment, body: bytes | None, settings: ApiSettings) -> Headers:
    """`body` is that of a successful read. Only such a reply, asked with no token, has an ETag."""
    headers = {"X-Content-Type-Options": "nosniff", "Cache-Control": "private, no-store"}
    if ADMITTED in environ or not environ["PATH_INFO"].startswith(PUBLIC_PATHS):
        return headers
    if body is not None:
        headers["Cache-Control"] = f"public, max-age={settings.cache_seconds}"
        headers["ETag"] = f'"{mmh3.hash_bytes(body).hex()}"'
    return headers | _cors(environ.get("HTTP_ORIGIN"), settings.cors_origins)


def _cors(origin: str | None, origins: tuple[str, ...]) -> Headers:
    allowed = "*" if "*" in origins else origin
    headers = {"Vary": "Origin"} if origins and allowed != "*" else {}
    if allowed in origins:
        headers["Access-Control-Allow-Origin"] = allowed
        headers["Access-Control-Allow-Headers"] = "Authorization, If-None-Match"
        headers["Access-Control-Expose-Headers"] = "ETag"
    return headers
