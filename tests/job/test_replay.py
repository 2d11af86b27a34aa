"""`replay` on a real Flink, and `explain`."""

import json
import subprocess
import sys
from textwrap import dedent

import pytest

from jobs import direct, narration
from jobs.dataflow import STAGES, JobSettings
from jobs.progress import sorted_posts
from serving.settings import ApiSettings
from tests.support.servers import groundswell
from tests.support.streams import Stream


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    file = tmp_path_factory.mktemp("replay") / "posts.jsonl.gz"
    groundswell("simulate", file, "--rate", 8, "--surges", 5, "--seed", 2)
    return file


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    stream = Stream()
    stream.surge("Zorvath", 900)
    stream.surge("Blenmora", 900, accounts=2)
    for n in range(100):
        stream.post(1200 + n, "Claim your free #Quillo tokens before midnight, limited supply")
    return stream.save(tmp_path_factory.mktemp("replay") / "story")


@pytest.mark.parametrize("parallelism", [1, 2])
def test_flink_gives_the_boards_that_the_steps_alone_do(simulated, parallelism, capfd):
    settings = JobSettings.load()
    boards = direct.boards(sorted_posts([simulated], settings), settings)
    narration.print_changes((b for b in boards if not b.lang), settings.tree, ApiSettings())
    expected = capfd.readouterr().out
    assert (
        groundswell("replay", "--json", "--parallelism", parallelism, simulated).stdout == expected
    )
    lines = list(map(json.loads, expected.splitlines()))
    assert len({line["location"]["woeid"] for line in lines}) > 3
    assert {"name", "score", "aliases", "sparkline"} <= lines[0]["trends"][0].keys()


def test_every_step_has_the_parallelism_that_was_asked_for(tmp_path):
    program = f"""
        from jobs.replay import JobSettings, Path, Spool, _plan
        spool = Spool(Path({str(tmp_path)!r}))
        print(_plan(spool, JobSettings.load(), 3).get_execution_environment().get_execution_plan())
    """
    plan = json.loads(subprocess.check_output([sys.executable, "-c", dedent(program)]))
    steps = {node["type"].split(",")[0]: node["parallelism"] for node in plan["nodes"]}
    assert [steps[stage.name] for stage in STAGES] == [3, 3, 3, 3]


def test_replay_tells_what_trended_and_writes_a_report(story, tmp_path):
    told = groundswell("replay", story, "--report", tmp_path / "report.html").stdout
    listed, held = told.split("Held back as likely campaigns: ")
    assert all(part in listed for part in ("Worldwide", "2026-03-02 12:15", "Zorvath"))
    assert "Quillo" in held
    assert "Quillo" not in listed
    assert "Zorvath" in (tmp_path / "report.html").read_text()


def test_a_file_with_no_post_is_an_error(tmp_path):
    (file := tmp_path / "posts.jsonl").write_text('{"tweet_id": 1, "user_id": 2, "timestamp": "x"}')
    assert "no usable post" in groundswell("replay", file, status=1).stderr


@pytest.mark.parametrize(
    ("topic", "verdict"),
    [
        ("zorvath", "was listed at 2026-03-02 12:15"),
        ("Blenmora", "fewer accounts than the region's floor"),
        ("#Quillo", "posted a text that others posted too"),
        ("garden", "was not listed"),
    ],
)
def test_explain_says_why(story, topic, verdict):
    lines = groundswell("explain", topic, story).stdout.splitlines()
    assert verdict in lines[-1]
    assert any("observed  expected   floor" in line for line in lines)


def test_explain_follows_a_name_that_is_longer_than_a_topic(tmp_path):
    stream = Stream()
    stream.surge("Bank of Zorvath", 900)
    said = groundswell("explain", "Bank of Zorvath", stream.save(tmp_path / "posts.jsonl")).stdout
    assert said.splitlines()[-1].endswith("as Bank of Zorvath.")
