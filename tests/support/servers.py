"""Real servers on free loopback ports."""

import os
import subprocess
import sys
import time
from uuid import uuid4

import psutil
import pytest

from jobs.kafka.settings import KafkaSettings
from jobs.stack import tools
from jobs.stack.clickhouse import clickhouse_server
from jobs.stack.kafka import kafka_server
from jobs.stack.process import LOOPBACK, free_port
from jobs.stack.redis import redis_server
from udfs.errors import UserError

GROUNDSWELL = (sys.executable, "-m", "jobs.cli")


def groundswell(*arguments, environment=None, status=0):
    command = [*GROUNDSWELL, *map(str, arguments)]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=900)
    assert run.returncode == status, run.stdout + run.stderr
    return run


def eventually(is_so, seconds=300, pause=0.2):
    """The limit only keeps a broken test from hanging."""
    deadline = time.monotonic() + seconds
    while not (found := is_so()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{is_so.__qualname__} did not come true")
        time.sleep(pause)
    return found


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def redis_url(tmp_path_factory):
    """An empty Redis of the test's own."""
    with redis_server(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    with kafka_server(tmp_path_factory.mktemp("kafka")) as server:
        yield server


@pytest.fixture(scope="session")
def secure_broker(tmp_path_factory):
    """A broker that wants mutual TLS and a password, and the `[kafka]` settings that it takes."""
    folder, port, inner, controller = (
        tmp_path_factory.mktemp("kafka"),
        *(free_port() for _ in "abc"),
    )
    key, certificate, both = (folder / f"{name}.pem" for name in ("key", "certificate", "both"))
    request = (
        f"req -x509 -newkey rsa:2048 -nodes -subj /CN=kafka -addext subjectAltName=IP:{LOOPBACK}"
    )
    command = ["openssl", *request.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    both.write_text(key.read_text() + certificate.read_text())
    listeners = {"CLIENTS": port, "INNER": inner, "CONTROLLER": controller}
    login = 'org.apache.kafka.common.security.plain.PlainLoginModule required user_job="o\\"k\'";'
    properties = {
        "listeners": ",".join(f"{name}://{LOOPBACK}:{at}" for name, at in listeners.items()),
        "listener.security.protocol.map": "CLIENTS:SASL_SSL,INNER:PLAINTEXT,CONTROLLER:PLAINTEXT",
        "inter.broker.listener.name": "INNER",
        "controller.quorum.voters": f"1@{LOOPBACK}:{controller}",
        "sasl.enabled.mechanisms": "PLAIN",
        "listener.name.clients.plain.sasl.jaas.config": login,
        "listener.name.clients.ssl.client.auth": "required",
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": str(both),
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": str(certificate),
    }
    tls = {"security_protocol": "SASL_SSL", "ca_file": certificate, "certificate_file": both}
    with kafka_server(folder, port, properties) as server:
        yield server, tls | {"username": "job", "password": "o\"k'"}


@pytest.fixture
def kafka(broker):
    """Settings that name a topic of the test's own, not yet created. Needs `broker` imported."""
    return KafkaSettings(servers=broker.url, topic=f"posts-{uuid4().hex[:8]}")


@pytest.fixture(scope="session")
def clickhouse(tmp_path_factory):
    try:
        tools.clickhouse_server()
    except UserError as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    with clickhouse_server(tmp_path_factory.mktemp("clickhouse")) as server:
        yield server
