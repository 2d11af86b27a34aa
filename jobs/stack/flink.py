"""A standalone Flink cluster on loopback."""

from collections.abc import Mapping
from pathlib import Path

from jobs.cluster import flink
from jobs.stack.process import LOOPBACK, Server, free_port


class LocalCluster:
    """Makes one cluster's daemons. `options` go over those of flink-conf/."""

    def __init__(
        self, folder: Path, port: int | None = None, options: Mapping[str, object] | None = None
    ) -> None:
        self._folder = folder
        self._port = port or free_port()
        self.url = f"http://{LOOPBACK}:{self._port}"
        self._options = {
            "rest.port": self._port,
            "jobmanager.rpc.port": free_port(),
            "web.submit.enable": "false",
            "metrics.reporters": "none",  # Prometheus's reporter cannot be kept to loopback.
            **(options or {}),
        }

    def job_manager(self) -> Server:
        return self._daemon("JobManager", "jobmanager.sh", {}, self._port)

    def task_manager(
        self, slots: int, name: str = "TaskManager", options: Mapping[str, object] | None = None
    ) -> Server:
        own = {"taskmanager.numberOfTaskSlots": slots, **(options or {})}
        daemon = self._daemon(name, "taskmanager.sh", own, None)
        # As a job fails, its Python worker can reach into a RocksDB that is closed: FLINK-40135.
        daemon.restarts = True
        return daemon

    def _daemon(
        self, name: str, script: str, options: Mapping[str, object], port: int | None
    ) -> Server:
        scratch = self._folder / name.lower()
        scratch.mkdir(parents=True, exist_ok=True)
        return Server(
            name=name,
            command=flink.command(script, "start-foreground", options={**self._options, **options}),
            environment=flink.environment(scratch),
            log=scratch.with_suffix(".log"),
            port=port,
        )
