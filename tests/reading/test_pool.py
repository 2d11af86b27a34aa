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
    # Only the first of these shows that the day comes before the month.
    for at, day in (-4000, 25), (-3000, 3), (-100, 4):
        row = {"text": "hello", "author": "one", "time": f"{day:02}/02/2026 12:00:00"}
        lines[at] = json.dumps(row).encode()
    (path := tmp_path / "posts.jsonl").write_bytes(b"\n".join(lines))
    return path


def test_posts_and_faults_are_the_same(mixed):
    (alone, told_alone), (shared, told_shared) = read(mixed, 1), read(mixed, 2)
    assert_frame_equal(shared, alone)
    assert told_shared == told_alone
    assert told_alone.bad == 1
    assert len(alone.filter(author="one")) == 3


def test_workers_end_with_the_reading(mixed):
    frames = read_posts([mixed], Report(), InputSettings(), PlaceSettings(), 2)
    assert any(multiprocessing.active_children() for _ in frames)
    frames.close()
    assert not multiprocessing.active_children()
