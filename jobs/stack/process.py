"""A server as a child process."""

import ctypes
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from udfs.errors import UserError

LOOPBACK = "127.0.0.1"
START_SECONDS = 300
STOP_SECONDS = 60
_PR_SET_PDEATHSIG = 1
_LIBC = ctypes.CDLL(None)


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        port: int = listener.getsockname()[1]
    return port


def require_free(port: int, purpose: str) -> None:
    """Refuse a port in use: whatever answers there must not be taken for our server."""
    try:
        socket.create_server((LOOPBACK, port)).close()
    except (OSError, OverflowError) as error:
        raise UserError(f"cannot use port {port} for {purpose}: {error}") from None


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


def write_private(file: Path, text: str) -> None:
    file.touch(0o600)
    file.write_text(text)


def exit_on_signals(status: int = 0) -> None:
    """Leave every `with` block in order on Ctrl-C, on `kill` and on a closed terminal."""

    def handle_with(handler: Callable[..., None]) -> None:
        for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
            signal.signal(number, handler)

    def leave(*_: object) -> None:
        # `make` passes on a signal that its whole group has had. The echo must not cut this short.
        handle_with(lambda *_: None)
        sys.exit(status)

    handle_with(leave)


def _die_with_parent() -> None:
    if sys.platform == "linux":
        _LIBC.prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)


@dataclass(kw_only=True)
class Server:
    """Runs inside a `with` block. It can be killed and started again on the same port and data."""

    name: str
    command: Sequence[str | Path]
    log: Path
    port: int | None = None
    url: str = ""
    ready: Callable[[], bool] | None = None  # Asked once the port is open.
    environment: Mapping[str, str] = field(default_factory=dict)
    restarts: bool = False  # Whether `supervise` starts it again when it has crashed.
    _process: subprocess.Popen[bytes] = field(init=False, repr=False)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        return self._process.pid

    def start(self) -> None:
        if self.port:
            require_free(self.port, self.name)
        self.log.parent.mkdir(parents=True, exist_ok=True)
        with self.log.open("ab") as log:
            # In a session of its own, so that Ctrl-C reaches us alone and we stop things in order.
            self._process = subprocess.Popen(
                self.command,
                env=os.environ | dict(self.environment),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                preexec_fn=_die_with_parent,
            )
        try:
            self._await_ready()
        except BaseException:
            self.kill()
            raise

    def stop(self) -> None:
        self._process.terminate()
        try:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(STOP_SECONDS)
        finally:
            self.kill()

    def kill(self) -> None:
        """`kill -9`, with all that it started."""
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()

    def supervise(self) -> None:
        """Call it from a thread that lasts: what it starts again ends with that thread."""
        status = self._process.poll()  # Once: it may die between two looks.
        if status is None:
            return
        if self.restarts and status < 0:  # Ended by a signal.
            self.kill()
            self.start()
        self.require_running()

    def require_running(self) -> None:
        if (status := self._process.poll()) is not None:
            raise self._failure(f"stopped with status {status}")

    def _await_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while (self.port and not listens(self.port)) or (self.ready and not self.ready()):
            self.require_running()
            if time.monotonic() > deadline:
                raise self._failure(f"was not ready after {START_SECONDS} s")
            time.sleep(0.05)

    def _failure(self, what: str) -> UserError:
        lines = self.log.read_text(errors="replace").splitlines()
        last_lines = [line for line in lines if not line.startswith("\t")][-12:]  # No Java frames.
        return UserError("\n".join([f"{self.name} {what}. The end of {self.log}:", *last_lines]))
