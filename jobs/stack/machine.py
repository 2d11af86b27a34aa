"""The whole stack on one machine, with all its data in one folder."""

import os
import shlex
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from jobs.cluster.rest import Job
from jobs.cluster.saved import SavedState
from jobs.cluster.settings import FlinkSettings
from jobs.cluster.submit import start_live
from jobs.kafka.pacemaker import keep_time
from jobs.kafka.settings import KafkaSettings
from jobs.settings import load
from jobs.stack import service
from jobs.stack.flink import LocalCluster
from jobs.stack.kafka import kafka_server
from jobs.stack.process import Server, require_free, write_private
from udfs.errors import UserError


@dataclass
class Machine:
    url: str
    token: str
    job: Job
    servers: list[Server]
    _chores: list[Future[None]] = field(default_factory=list)

    def alongside(self, chore: Callable[[], None]) -> None:
        """Run something for as long as the stack does. If it fails, so does `watch`."""
        outcome: Future[None] = Future()

        def run() -> None:
            try:
                chore()
            except Exception as error:
                outcome.set_exception(error)

        self._chores.append(outcome)
        threading.Thread(target=run, daemon=True).start()

    def watch(self, say: Callable[[str], None]) -> None:
        """Wait to be stopped. A part that stays dead takes the rest down, with its cause."""
        told = None
        while True:
            for server in self.servers:
                server.supervise()
            for chore in filter(Future.done, self._chores):
                chore.result()
            if self.job.has_ended():
                raise UserError("the job has ended")
            if (cause := next(iter(self.job.failures()), None)) != told:
                say(f"The job is restarting: {(told := cause)}")
            time.sleep(1)


@contextmanager
def one_machine(
    folder: Path, port: int, kafka_port: int, say: Callable[[str], None], fresh: bool = False
) -> Iterator[Machine]:
    """Carries on from the newest checkpoint in `folder`, and takes a last one on the way out."""
    with _claimed(folder), ExitStack() as running:
        require_free(port, "the API")
        require_free(kafka_port, "Kafka")
        say("Starting Redis, Kafka and Flink")
        redis, variables = running.enter_context(service.local_redis(folder))
        flink, token = LocalCluster(folder / "flink"), service.api_token(folder)
        broker = kafka_server(folder / "kafka", kafka_port)
        own = {
            "kafka.servers": broker.url,
            "kafka.security_protocol": "PLAINTEXT",
            "flink.url": flink.url,
            "flink.state": folder / "state",
            "history.folder": folder / "history",
            "api.token": token,
        }
        _share(variables | service.variables(own), folder / "env")
        cluster, kafka = load(FlinkSettings), load(KafkaSettings)
        api = service.api_server(folder, port)
        daemons = flink.job_manager(), flink.task_manager(cluster.parallelism)
        servers = [
            running.enter_context(s) for s in (broker, *daemons, api, service.worker(folder))
        ]

        restore = None if fresh else SavedState(cluster.state, kafka.topic).newest()
        say(f"Resuming the job from {restore}" if restore else "Starting the job")
        machine = Machine(api.url, token, start_live(cluster, restore), [redis, *servers])
        running.callback(_put_away, machine.job, say)
        machine.alongside(lambda: keep_time(kafka))
        yield machine


@contextmanager
def _claimed(folder: Path) -> Iterator[None]:
    lock = FileLock(folder / "up.lock")
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise UserError(f"another `groundswell up` is using {folder}") from None
    except OSError as error:
        raise UserError(f"cannot keep data in {folder}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def _share(variables: dict[str, str], file: Path) -> None:
    """With this process, with those that it starts, and with any shell that sources `file`."""
    os.environ.update(variables)
    write_private(file, "".join(f"export {k}={shlex.quote(v)}\n" for k, v in variables.items()))


def _put_away(job: Job, say: Callable[[str], None]) -> None:
    """The last checkpoint only saves work: without it, more is read again from Kafka."""
    say("Stopping")
    with suppress(UserError):
        job.checkpoint(patience_seconds=20)
    with suppress(UserError):
        job.cancel()
