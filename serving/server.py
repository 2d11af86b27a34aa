"""The production WSGI server."""

import atexit
import gc
import os
import socket
from collections.abc import Callable
from functools import partial
from wsgiref.types import WSGIApplication

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from serving.service import THREADS
from udfs.errors import UserError


def free_address(host: str, port: int) -> str:
    """The host's IP address. Granian would share a port that is taken, and split its requests."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as probe:
            return str(probe.getsockname()[0])
    except OSError as error:
        raise UserError(f"cannot listen on {host}:{port}: {error.strerror}") from None


def run(load_app: Callable[[], WSGIApplication], host: str, port: int, workers: int) -> None:
    """Serve until stopped. Each worker process calls `load_app`, so it must be picklable."""
    server = Granian(
        "groundswell",
        address=host,
        port=port,
        interface=Interfaces.WSGI,
        workers=workers,
        blocking_threads=THREADS,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    )
    server.serve(target_loader=partial(_loaded, load_app), wrap_loader=False)


def _loaded(load_app: Callable[[], WSGIApplication]) -> WSGIApplication:
    app = load_app()
    gc.freeze()  # Or each full collection would stall requests, to walk every imported module.
    # Granian's threads outlive the interpreter, and abort the process if they wake as it ends.
    atexit.register(os._exit, 0)
    return app
