"""Several processes read a file just as one does."""

import gzip
import json
import multiprocessing

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from jobs.reading import stretches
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
    monkeypatch.setattr(stretches, "BATCH_BYTES", 200_000)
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


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n", b"\r"])
def test_a_file_read_in_stretches_is_the_same_as_one_read_through(mixed, line_end):
    lines = mixed.read_bytes().split(b"\n")
    lines[3000] = b'{"text": "' + b"long " * 400_000 + b'"}'
    lines[5000] = b""
    content = line_end.join(lines)
    mixed.write_bytes(content)
    plain, told_plain = read(mixed, 1)
    mixed.write_bytes(gzip.compress(content, 1))
    packed, told_packed = read(mixed, 1)
    assert_frame_equal(plain, packed)
    assert told_plain.lines() == told_packed.lines()
    assert "line 3001" in "".join(told_plain.lines())
    assert f"line {len(lines) - 1999}" in "".join(told_plain.lines())


def test_workers_end_with_the_reading(mixed):
    frames = read_posts([mixed], Report(), InputSettings(), PlaceSettings(), 2)
    assert any(multiprocessing.active_children() for _ in frames)
    frames.close()
    assert not multiprocessing.active_children()
