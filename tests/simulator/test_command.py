import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from jobs.commands.simulate import app
from jobs.reading.files import read_posts
from jobs.reading.report import Report
from jobs.simulator.stream import Plan, Simulation
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.posts.record import Kind
from udfs.posts.settings import InputSettings


def simulate(*arguments):
    CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


@pytest.mark.parametrize("form", ["native", "twitter"])
def test_what_is_written_reads_back(tmp_path, form):
    out, truth = tmp_path / "posts.jsonl.gz", tmp_path / "truth.jsonl"
    simulate(out, "--rate", 1, "--duration", "20m", "--format", form, "--truth", truth)
    report = Report()
    read = pl.concat(read_posts([out], report, InputSettings(), PlaceSettings()))
    simulation = Simulation(Plan(rate=1, seconds=1200))
    made = pl.concat(simulation.frames())
    assert report.bad == report.skipped == 0
    assert_frame_equal(read["kind", "id", "author"], made["kind", "id", "author"])
    same = ["time", "text", "place", "repost_of", "account_created", "followers", "bare_profile"]
    assert_frame_equal(read.filter(kind=Kind.POST)[same], made.filter(kind=Kind.POST)[same])
    events = [json.loads(line) for line in truth.read_text().splitlines()]
    assert [event["onset"] for event in events] == [event.onset for event in simulation.events]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--duration", "soon"], "not a duration"),
        (["--duration", "0s"], "not a duration"),
        (["--duration", "99y"], "not a duration"),
        (["--rate", "0"], "the rate must be"),
        (["--rate", "nan"], "the rate must be"),
        (["--posts", "999999999", "--duration", "1s"], "the rate must be"),
        (["--start", "1900-01-01"], "the start must be"),
        (["no/such/folder/posts.jsonl"], "cannot write"),
    ],
)
def test_bad_arguments_are_refused_by_cause(arguments, cause):
    with pytest.raises(UserError, match=cause):
        simulate(*arguments)
