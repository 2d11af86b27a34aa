"""The Flask application."""

from flask import Flask, Response
from msgspec import json

from serving.api import (
    decisions,
    details,
    extensions,
    health,
    ingest,
    mastodon,
    profiles,
    review,
    trends,
    twitter,
)
from serving.http import cache, openapi
from serving.http.errors import answer_errors_in_json
from serving.http.routes import AnyText
from serving.service import Service

PUBLIC = trends, details, twitter, mastodon, health
GUARDED = profiles, ingest, review, decisions, extensions
ROUTES = [route for section in PUBLIC + GUARDED for route in section.routes]

LARGEST_BODY = 4 << 20
PAGE_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"


def create_app(service: Service) -> Flask:
    app = Flask(__name__, static_folder="page", static_url_path="/page")
    app.config["MAX_CONTENT_LENGTH"] = LARGEST_BODY
    app.url_map.converters["text"] = AnyText
    app.url_map.merge_slashes = False
    app.url_map.strict_slashes = False
    for route in ROUTES:
        route.mount(app, service)

    @app.get("/")
    def page() -> Response:
        response = app.send_static_file("index.html")
        response.headers["Content-Security-Policy"] = PAGE_POLICY
        return response

    @app.get("/openapi.json")
    def document() -> Response:
        return Response(json.encode(openapi.document(ROUTES)), content_type="application/json")

    @app.get("/metrics")
    def metrics() -> Response:
        return health.metrics(service.mirror.snapshot)

    answer_errors_in_json(app)
    app.after_request(lambda response: cache.finish(response, service.api))
    app.wsgi_app = cache.ReplyCache(app.wsgi_app, service)  # type: ignore[method-assign, assignment]
    return app
