import pytest

from tests.support.boards import Api
from tests.support.servers import broker, kafka, redis_url  # noqa: F401


@pytest.fixture
def make_api(redis_url, tmp_path):  # noqa: F811
    def make(log="decisions.jsonl", **settings):
        return Api(redis_url, tmp_path / log, **settings)

    return make


@pytest.fixture
def api(make_api):
    return make_api()
