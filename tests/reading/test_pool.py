"""Several processes read a file just as one does."""

import json
import multiprocessing

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from jobs.reading import json_files
from jobs.reading.files import read_posts
from jobs.reading.report import Report
from jobs.simulator import twitter
from jobs.simulator.stream import Plan, Simulation
from udfs.places.settings import PlaceSettings
from udfs.posts import native
from udfs.posts.settings import InputSettings

LATER = "2026-03-02 12:30:01"


def read(path, processes):
    report = Report()
    return pl.concat(
        read_posts([path], report, InputSettings(), PlaceSettings(), processes)
    ), report


@pytest.fixture
def mixed(tmp_path, monkeypatch):
    monkeypatch.setattr(json_files, "_BATCH_RECORDS", 1)  # A batch is then one block of the file.
    posts = pl.concat(Simulation(Plan(rate=10, seconds=900)).frames())
    lines = native.lines(posts) + twitter.lines(posts)
    lines[-2000] = b"{broken"
    # The first of these settles which field is the time. The others alone would choose otherwise.
    for at, created in (-6000, "????-??-?? ??:??:??"), (-3000, LATER), (-100, LATER):
        row = {
            "text": f"{at}",
            "author": "one",
            "created_at": created,
            "time": "2026-03-02 12:00:01",
        }
        lines[at] = json.dumps(row).encode()
    (path := tmp_path / "posts.jsonl").write_bytes(b"\n".join(lines))
    return path


def test_posts_and_faults_are_the_same(mixed):
    (alone, told_alone), (shared, told_shared) = read(mixed, 1), read(mixed, 2)
    assert_frame_equal(shared, alone)
    assert told_shared == told_alone
    assert told_alone.bad == 1
    assert alone.filter(author="one")["time"].to_list() == [1_772_452_801_000] * 3


def test_workers_end_with_the_reading(mixed):
    frames = read_posts([mixed], Report(), InputSettings(), PlaceSettings(), 2)
    assert any(multiprocessing.active_children() for _ in frames)
    frames.close()
    assert not multiprocessing.active_children()
