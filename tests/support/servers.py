"""Real servers on free loopback ports."""

import pytest

from jobs.stack.redis import redis_server


@pytest.fixture
def redis_url(tmp_path_factory):
    """An empty Redis of the test's own."""
    with redis_server(tmp_path_factory.mktemp("redis")) as server:
        yield server.url
