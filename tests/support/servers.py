"""Real servers on free loopback ports."""

import os
from uuid import uuid4

import pytest

from jobs.kafka.settings import KafkaSettings
from jobs.stack import tools
from jobs.stack.clickhouse import clickhouse_server
from jobs.stack.kafka import kafka_server
from jobs.stack.redis import redis_server
from udfs.errors import UserError


@pytest.fixture
def redis_url(tmp_path_factory):
    """An empty Redis of the test's own."""
    with redis_server(tmp_path_factory.mktemp("redis")) as server:
        yield server.url


@pytest.fixture(scope="session")
def broker(tmp_path_factory):
    with kafka_server(tmp_path_factory.mktemp("kafka")) as server:
        yield server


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
