"""One broker, one Flink cluster, one Redis and one ClickHouse, shared by the scenarios.

The broker speaks SASL over TLS and Redis wants a password, so every scenario tests those too.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import pytest

from jobs.stack.flink import LocalCluster
from jobs.stack.process import free_port
from jobs.stack.redis import redis_server
from tests.faults.site import Servers, Site
from tests.faults.story import Story
from tests.support.servers import clickhouse, secure_broker  # noqa: F401


@pytest.fixture(scope="session")
def story():
    return Story()


@pytest.fixture(scope="session")
def servers(tmp_path_factory, clickhouse, secure_broker):  # noqa: F811
    folder, metrics_port = tmp_path_factory.mktemp("cluster"), free_port()
    flink = LocalCluster(
        folder,
        options={
            "taskmanager.memory.process.size": "2g",
            "heartbeat.interval": "2s",
            "cluster.registration.max-timeout": "2000",
            "cluster.registration.error-delay": "2000",
            "metrics.reporters": "prometheus",
            "metrics.reporter.prometheus.port": free_port(),
        },
    )
    with ExitStack() as running:
        start = running.enter_context
        ports = {"first": metrics_port, "second": free_port()}
        task_managers = [
            flink.task_manager(1, name, {"metrics.reporter.prometheus.port": port})
            for name, port in ports.items()
        ]
        yield Servers(
            broker=secure_broker[0],
            security=secure_broker[1],
            clickhouse=clickhouse,
            redis=start(redis_server(folder / "redis", password="open-sesame")),
            flink_url=flink.url,
            job_manager=start(flink.job_manager()),
            task_managers=start(supervised([*map(start, task_managers)])),
            metrics_ports=list(ports.values()),
        )


@contextmanager
def supervised(daemons):
    """As docs/operations.md tells ops to run them."""
    closing = threading.Event()

    def supervise():
        while not closing.wait(0.5):
            for daemon in daemons:
                daemon.supervise()

    with ThreadPoolExecutor() as meanwhile:
        supervisor = meanwhile.submit(supervise)
        try:
            yield daemons
        finally:
            closing.set()
    supervisor.result()


@pytest.fixture
def site(servers, tmp_path):
    with Site(servers, tmp_path) as site:
        yield site
