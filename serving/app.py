"""The Flask application."""

from flask import Flask, Response, request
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
from serving.http import openapi
from serving.http.errors import answer_errors_in_json
from serving.http.express import Express
from serving.http.headers import headers_for
from serving.http.routes import AnyText
from serving.service import Service

BOARDS = [*trends.routes, *twitter.routes, *mastodon.routes]
SECTIONS = details, profiles, ingest, review, decisions, extensions, health
ROUTES = BOARDS + [route for section in SECTIONS for route in section.routes]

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

    @app.after_request
    def add_headers(response: Response) -> Response:
        is_read = request.method in ("GET", "HEAD") and response.status_code == 200
        body = response.get_data() if is_read and response.is_sequence else None
        for name, value in headers_for(request.environ, body, service.api).items():
            response.headers.setdefault(name, value)
        if body is not None:
            response.make_conditional(request)
        return response

    answer_errors_in_json(app)
    app.wsgi_app = Express(app.wsgi_app, BOARDS, service)  # type: ignore[method-assign, assignment]
    return app
