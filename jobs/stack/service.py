"""Redis, the API and the worker: the part of the stack that `demo` and `up` share."""

import secrets
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from jobs.settings import load
from jobs.stack.process import LOOPBACK, Server, write_private
from jobs.stack.redis import redis_server
from serving.settings import ApiSettings

_GROUNDSWELL = (sys.executable, "-P", "-m", "jobs.cli")  # -P: never a `jobs` of the user's own.


def variables(settings: Mapping[str, object]) -> dict[str, str]:
    """Settings, named `table.name`, as the environment holds them."""
    return {
        f"GROUNDSWELL_{name.replace('.', '__').upper()}": str(value)
        for name, value in settings.items()
    }


@contextmanager
def local_redis(folder: Path) -> Iterator[tuple[Server, dict[str, str]]]:
    """A Redis, and the variables that lead to it and to nothing that the user has set up."""
    password = secrets.token_urlsafe()
    server = redis_server(folder / "redis", password=password)
    settings = {
        "redis.url": server.url,
        "redis.password": password,
        "redis.cluster": False,
        "moderation.log": folder / "decisions.jsonl",
    }
    with server:
        yield server, variables(settings)


def api_token(folder: Path) -> str:
    """The operator's own, or else a random one that is kept in the folder."""
    if token := load(ApiSettings).token:
        return token.get_secret_value()
    file = folder / "token"
    if not file.exists():
        write_private(file, secrets.token_urlsafe())
    return file.read_text()


def api_server(folder: Path, port: int) -> Server:
    address = ["--host", LOOPBACK, "--port", str(port)]
    return Server(
        name="the API",
        command=[*_GROUNDSWELL, "serve", *address],
        log=folder / "api.log",
        port=port,
        url=f"http://{LOOPBACK}:{port}",
    )


def worker(folder: Path) -> Server:
    return Server(name="the worker", command=[*_GROUNDSWELL, "worker"], log=folder / "worker.log")
