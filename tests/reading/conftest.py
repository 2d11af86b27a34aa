from itertools import count

import polars as pl
import pytest

from jobs.reading.files import read_posts
from jobs.reading.report import Report
from udfs.places.settings import PlaceSettings
from udfs.posts.settings import InputSettings


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Posts and the report, from paths or from what a file with no telling name holds."""
    folder, numbers = tmp_path_factory.mktemp("files"), count()

    def saved(content):
        if not isinstance(content, str | bytes):
            return content
        path = folder / f"file-{next(numbers)}"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def read(*contents, **settings):
        report, paths = Report(), [saved(content) for content in contents]
        frames = read_posts(paths, report, InputSettings(**settings), PlaceSettings())
        return pl.concat(frames), report

    return read
