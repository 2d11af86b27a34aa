"""`groundswell up`, as someone with one machine uses it."""

import json
import os
import shlex
import signal
import subprocess
from contextlib import contextmanager

import psutil
import pytest
import requests

from jobs.stack.process import free_port
from sinks.history.decisions import bans
from sinks.history.schema import open_history
from sinks.history.settings import HistorySettings
from tests.faults.story import PLAN
from tests.support.servers import GROUNDSWELL, eventually, groundswell, is_alive
from udfs.posts import native

pytestmark = pytest.mark.faults


@contextmanager
def up(folder, port):
    """Gives the environment that its `env` file sets."""
    ports = ["--port", str(port), "--kafka-port", str(free_port())]
    command = [*GROUNDSWELL, "--set", "history.flush_seconds=2", "up", "--data", folder, *ports]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert f":{port}" in process.stdout.readline()
            exports = (shlex.split(line)[1] for line in (folder / "env").read_text().splitlines())
            yield os.environ | dict(export.split("=", 1) for export in exports)
            started = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0
    eventually(lambda: not any(map(is_alive, started)), 30)


def kill_task_manager(folder):
    own = [process for process in psutil.Process().children(recursive=True) if is_alive(process)]
    commands = {process: " ".join(process.cmdline()) for process in own}
    [daemon] = (p for p, c in commands.items() if "TaskManagerRunner" in c and str(folder) in c)
    daemon.kill()


def test_up_resumes_where_it_stopped_and_outlives_its_task_manager(story, tmp_path):
    folder, port = tmp_path / "data", free_port()
    for name, minutes in ("first", (0, 20)), ("second", (20, 40)):
        (tmp_path / name).write_bytes(b"\n".join(native.lines(story.minutes(*minutes))))

    def trends():
        return requests.get(f"http://127.0.0.1:{port}/api/v1/trends", timeout=30).json()["trends"]

    with up(folder, port) as environment:
        groundswell("feed", "--keep-open", tmp_path / "first", environment=environment)
        eventually(trends)
        assert "another" in groundswell("up", "--data", folder, status=1).stderr
        requests.post(
            f"http://127.0.0.1:{port}/internal/trends/suppress",
            json={"topic": "#NeverAgain", "reason": "a test"},
            headers={"Authorization": f"Bearer {environment['GROUNDSWELL_API__TOKEN']}"},
            timeout=30,
        ).raise_for_status()

    with up(folder, port) as environment:
        assert trends()
        kill_task_manager(folder)
        groundswell("feed", tmp_path / "second", environment=environment)
        world = [e for e in story.outcome.episodes if (e.woeid, e.lang) == (1, "")]
        expected = [(e.topic, e.peak_volume_1h, e.left_trending_at is None) for e in world]
        assert max(episode.last_seen_at for episode in world) == PLAN.end

        def episodes():
            run = groundswell("history", "--format", "json", environment=environment)
            rows = json.loads(run.stdout)
            return [(r["topic"], r["peak_volume_1h"], r["left_trending_at"] is None) for r in rows]

        eventually(lambda: episodes() == expected, pause=3)
        with open_history(HistorySettings(folder=folder / "history")) as history:
            assert [(ban.topic, ban.reason) for ban in bans(history)] == [("#NeverAgain", "a test")]
