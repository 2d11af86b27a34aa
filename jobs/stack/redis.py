"""A Redis on loopback."""

from pathlib import Path

import redis

from jobs.stack import tools
from jobs.stack.process import LOOPBACK, Server, free_port, write_private


def redis_server(
    folder: Path, *options: str, port: int | None = None, password: str = ""
) -> Server:
    """Its data is an append-only file in `folder`. `options` are redis-server's own flags."""
    port = port or free_port()
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "redis.conf"  # Not a flag, which anyone could read in the list of processes.
    write_private(config, f"requirepass {password}\n" if password else "")
    address = ["--bind", LOOPBACK, "--port", str(port)]
    storage = ["--dir", str(folder), "--appendonly", "yes", "--save", ""]
    return Server(
        name="Redis",
        command=[tools.redis_server(), config, *address, *storage, *options],
        log=folder / "redis.log",
        port=port,
        url=f"redis://{LOOPBACK}:{port}",
        ready=lambda: _has_loaded(port),
    )


def _has_loaded(port: int) -> bool:
    try:
        with redis.Redis(LOOPBACK, port, socket_timeout=30) as client:
            client.ping()
    except redis.ConnectionError as error:
        return isinstance(error, redis.AuthenticationError)
    return True
