import os
import re
import signal
import sys
from contextlib import nullcontext
from pathlib import Path
from threading import Thread
from wsgiref.simple_server import make_server

import pytest
import yaml

from jobs.cluster.rest import Cluster, root_cause
from jobs.cluster.saved import SavedState, require_restorable
from jobs.settings import table_named
from jobs.stack.process import LOOPBACK, Server, free_port
from tests.support.servers import eventually, groundswell
from udfs.counting.settings import CountingSettings
from udfs.errors import UserError

COMPOSE = Path(__file__).parents[2] / "docker/compose.yaml"


def test_the_newest_whole_checkpoint_is_resumed_under_the_same_settings(tmp_path):
    saved = SavedState(f"file://{tmp_path}", "posts")
    assert saved.newest() is None
    saved.note("job", CountingSettings())
    for age, (name, content) in enumerate([("chk-11", ""), ("chk-10", "x"), ("savepoint-a", "x")]):
        (file := tmp_path / "posts/job" / name / "_metadata").parent.mkdir()
        file.write_text(content)
        os.utime(file, (0, 100 - age))
    assert saved.newest() == str(tmp_path / "posts/job/chk-10")
    require_restorable(saved.newest(), CountingSettings())
    with pytest.raises(UserError, match=r"counting\.shards is 16"):
        require_restorable(saved.newest(), CountingSettings(shards=16))
    with pytest.raises(UserError, match="not a savepoint"):
        require_restorable(str(tmp_path), CountingSettings())


def test_a_store_that_cannot_be_listed_is_never_taken_for_empty():
    with pytest.raises(UserError, match="--from, or --fresh"):
        SavedState("s3://bucket/state", "posts").newest()


@pytest.mark.parametrize(
    ("python", "cause"),
    [
        ("", "java.io.IOException: disk full"),
        ('  File "a.py"\n    x[0]\nKeyError: 0\n', "KeyError: 0"),
        ('  File "a.py"\nudfs.errors.UserError: put it right\n', "put it right"),
    ],
)
def test_a_failure_is_told_by_its_cause(python, cause):
    java = "java.lang.Exception: failed\n\tat A.b\nCaused by: java.io.IOException: disk full\n"
    assert root_cause(java + python) == cause


def test_submit_needs_a_clickhouse_server():
    nowhere = f"flink.url=http://{LOOPBACK}:{free_port()}"
    assert "history.url" in groundswell("--set", nowhere, "submit", status=1).stderr


def test_an_absent_cluster_is_named():
    with pytest.raises(UserError, match=r"flink\.url"):
        Cluster(f"http://{LOOPBACK}:{free_port()}").running("any")


def test_a_job_manager_that_is_still_starting_is_waited_for():
    """The real one does this for an instant, too short to catch at will."""
    statuses = [503, 503, 200, 503, 202, 404]

    def starting(_, respond):
        respond(f"{statuses.pop(0)} ", [])
        return [b'{"jobs": []}']

    with make_server(LOOPBACK, 0, starting) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        cluster = Cluster(f"http://{LOOPBACK}:{server.server_port}")
        assert cluster.running("any") is None
        assert cluster.ask("/checkpoints", {}) == {"jobs": []}
        with pytest.raises(UserError, match="refused /absent"):
            cluster.ask("/absent")
        server.shutdown()


def test_a_server_that_cannot_start_says_why(tmp_path):
    command = [sys.executable, "-c", "exit('no room')"]
    server = Server(name="it", command=command, log=tmp_path / "log", port=free_port())
    with pytest.raises(UserError, match=r"(?s)it stopped with status 1.*no room"):
        server.start()


@pytest.mark.parametrize("restarts", [True, False])
def test_a_crashed_server_is_started_again_or_reported(tmp_path, restarts):
    command = ["sleep", "600"]
    with Server(name="it", command=command, log=tmp_path / "log", restarts=restarts) as server:
        os.kill(crashed := server.pid, signal.SIGKILL)
        with nullcontext() if restarts else pytest.raises(UserError, match="status -9"):
            eventually(lambda: server.supervise() or server.pid != crashed, 10)


def test_compose_opens_only_loopback_and_has_no_secret_of_its_own():
    services = yaml.safe_load(COMPOSE.read_text())["services"]
    for name, service in services.items():
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        assert "healthcheck" in service or name == "worker"
        for variable, value in service.get("environment", {}).items():
            if re.search("PASSWORD|TOKEN|AUTH$", variable):
                assert re.fullmatch(r"\$\{\w+:\?.*\}", value)
            if variable.startswith("GROUNDSWELL_"):
                table, field = variable.removeprefix("GROUNDSWELL_").lower().split("__")
                table_named(table)(**{field: value})
