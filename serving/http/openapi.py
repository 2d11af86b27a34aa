"""The OpenAPI document, from the routes' annotations and docstrings."""

import inspect
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from serving.http.errors import Problem
from serving.http.routes import Route

Json = dict[str, Any]

ERRORS = {
    400: "A bad parameter or body.",
    401: "No token, or the wrong one.",
    404: "No such place, topic or record.",
    409: "A decision that cannot be undone.",
    413: "The body is too large.",
    503: "Redis or Kafka is needed, and does not answer.",
}


def document(routes: Sequence[Route]) -> Json:
    components: Json = {}
    paths: dict[str, Json] = {}
    for route in routes:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, components)
    return {
        "openapi": "3.1.0",
        "info": {"title": "Groundswell", "version": version("groundswell")},
        "paths": paths,
        "components": {
            "schemas": components,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }


def _operation(route: Route, components: Json) -> Json:
    summary, _, description = (inspect.getdoc(route.handler) or "").partition("\n\n")
    success: Json = {"description": summary}
    if (returned := route.hints["return"]) is not type(None):
        success |= _content(returned, components)
    errors = {
        str(status): {"description": cause} | _content(Problem, components)
        for status, cause in ERRORS.items()
        if {409: route.method == "DELETE", 413: "body" in route.hints}.get(status, True)
    }
    operation = {
        "operationId": route.handler.__name__,
        "tags": [route.tag],
        "summary": summary,
        "description": description,
        "security": [{"token": []}] if route.role else [],
        "parameters": list(_parameters(route)),
        "responses": {str(route.status): success} | errors,
    }
    if body := route.hints.get("body"):
        operation["requestBody"] = {"required": True} | _content(body, components)
    return operation


def _parameters(route: Route) -> Iterator[Json]:
    for name, kind in route.hints.items():
        if f"{{{name}}}" in route.path:
            yield {"name": name, "in": "path", "required": True, "schema": _schema(kind, {})}
    if query := route.hints.get("query"):
        for field in msgspec.structs.fields(query):
            schema = _schema(field.type, {})
            if not field.required and field.default is not msgspec.UNSET:
                schema["default"] = field.default
            name = field.encode_name
            yield {"name": name, "in": "query", "required": field.required, "schema": schema}


def _content(kind: Any, components: Json) -> Json:
    return {"content": {"application/json": {"schema": _schema(kind, components)}}}


def _schema(kind: Any, components: Json) -> Json:
    (schema,), used = msgspec.json.schema_components(
        [kind], ref_template="#/components/schemas/{name}"
    )
    components.update(used)
    return schema
