from uuid import uuid4

import pytest

from sinks.history.settings import HistorySettings
from tests.support.servers import broker, clickhouse, kafka, redis_url  # noqa: F401


@pytest.fixture(params=["embedded", "server"])
def history(request, tmp_path):
    """An empty history. One suite runs against both engines."""
    if request.param == "embedded":
        return HistorySettings(folder=tmp_path / "history")
    url = request.getfixturevalue("clickhouse").url
    return HistorySettings(url=url, database=f"test_{uuid4().hex[:8]}")
