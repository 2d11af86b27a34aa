"""For load balancers and Prometheus."""

from flask import Response
from msgspec import Struct
from werkzeug.exceptions import ServiceUnavailable

from serving.boards.snapshot import Snapshot
from serving.http.routes import Routes
from serving.moderation.queue import cases
from serving.service import Service
from udfs.places.tree import WORLD

routes = Routes("Health")


class Health(Struct):
    redis_is_up: bool
    stale: bool


@routes("GET /healthz")
def healthz(service: Service) -> Health:
    """The process is alive."""
    snapshot = service.mirror.snapshot
    return Health(snapshot.redis_is_up, snapshot.heading(WORLD)["stale"])


@routes("GET /readyz")
def readyz(service: Service) -> Health:
    """It has loaded the decisions and the boards. It stays ready through an outage of Redis."""
    if not service.mirror.has_loaded:
        raise ServiceUnavailable("Redis has not answered since this process started")
    return healthz(service)


def metrics(snapshot: Snapshot) -> Response:
    """Gauges alone: every process gives the same, so it does not matter which one is scraped."""
    lines = (
        f"# HELP groundswell_{name} {meaning}\n# TYPE groundswell_{name} gauge\n"
        f"groundswell_{name} {float(value)}\n"
        for name, meaning, value in _gauges(snapshot)
    )
    return Response("".join(lines), content_type="text/plain; version=0.0.4; charset=utf-8")


def _gauges(snapshot: Snapshot) -> list[tuple[str, str, float]]:
    copies, world = snapshot.replica.copies.values(), snapshot.heading(WORLD)
    oldest = min((copy.as_of for copy in copies), default=snapshot.replica.as_of or snapshot.now)
    return [
        ("redis_up", "Whether Redis answers.", snapshot.redis_is_up),
        ("board_age_seconds", "The age of the oldest board.", snapshot.now - oldest),
        ("board_stale", "Whether the world's board is stale.", world["stale"]),
        ("boards", "Boards held.", len(copies)),
        ("boards_lost", "Boards that Redis has lost.", sum(copy.is_lost for copy in copies)),
        ("world_trends", "Trends on the world's board.", len(snapshot.listed(WORLD))),
        ("review_queue", "Topics that wait for a moderator.", len(cases(snapshot))),
        ("bans", "Suppressions and blocks in force.", len(snapshot.editor.rules.bans)),
    ]
