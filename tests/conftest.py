import os
from pathlib import Path

import pytest
from hypothesis import settings

pytest.register_assert_rewrite("tests.faults.site", "tests.support")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real public posts, which is not part of the project."""
    folder = Path(os.environ.get("GROUNDSWELL_DATA", ""), ".").resolve()
    if "GROUNDSWELL_DATA" not in os.environ or not folder.is_dir():
        pytest.skip("GROUNDSWELL_DATA does not name a folder of evaluation data")
    return folder
