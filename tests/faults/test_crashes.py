"""Whatever is killed or moved, boards and history end as those of an undisturbed replay."""

import os
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.support.servers import eventually

pytestmark = pytest.mark.faults

# On a busy machine a broker can take longer to come back than a partition takes to go idle.
PATIENT = {"kafka.idle_seconds": 600}


def test_killing_each_part_in_turn(site, servers, story):
    job = site.submit("--parallelism", "2", settings=PATIENT)
    assert {vertex["parallelism"] for vertex in job.ask()["vertices"][1:]} == {2}

    def midway(first, last, fault):
        """Play some minutes, with a checkpoint and then a fault while they are on their way."""
        with ThreadPoolExecutor() as meanwhile:
            feeding = meanwhile.submit(site.feed, story.minutes(first, last), speed=40)
            site.await_minute(first + 0.5)
            job.checkpoint()
            site.await_minute(first + 2)
            fault()
            feeding.result()
        site.await_minute(last - 0.5)

    def kill_task_manager():
        os.kill(servers.task_managers[0].pid, signal.SIGKILL)

    def kill_python_worker():
        max(servers.python_workers(), key=lambda worker: worker.memory_info().rss).kill()

    def await_recovery(restarts):
        eventually(lambda: len(job.failures()) > restarts and job.is_working())

    site.feed(story.minutes(0, 8))
    for first, fault in (8, kill_task_manager), (14, kill_python_worker):
        restarts = len(job.failures())
        midway(first, first + 6, fault)
        await_recovery(restarts)
    midway(20, 26, lambda: restart(servers.broker))

    restarts = len(job.failures())
    midway(26, 32, lambda: restart(servers.redis, when=lambda: servers.metric("redis_failures")))
    midway(32, 38, servers.clickhouse.kill)  # It returns: boards went on without ClickHouse.
    eventually(lambda: servers.metric("history_failures") and servers.metric("outbox_bytes"))
    assert len(job.failures()) == restarts

    job.checkpoint()  # History that is waiting outlives a crash too.
    kill_python_worker()
    await_recovery(restarts)
    servers.clickhouse.start()
    site.feed(story.minutes(38, 40), closes=True)
    site.assert_ends_as(story.outcome)

    site.store.client.flushall()  # No post follows, so every region is a quiet one.
    eventually(lambda: site.boards() == story.outcome.boards, 60)
    site.assert_ends_as(story.outcome)


def test_a_job_whose_job_manager_was_killed_resumes_from_its_checkpoint(site, servers, story):
    site.feed(story.minutes(0, 15))
    job = site.submit(settings=PATIENT)
    site.await_minute(14)
    job.checkpoint()
    site.feed(story.minutes(15, 22))
    site.await_minute(21)
    restart(servers.job_manager)
    site.feed(story.minutes(22, 40), closes=True)

    resumed = site.submit(settings=PATIENT)
    assert f"{job.id}/chk-" in resumed.ask("/checkpoints")["latest"]["restored"]["external_path"]
    site.assert_ends_as(story.outcome)
    assert (
        eventually(lambda: servers.metric("groundswell_posts"), 60) < story.minutes(14, 40).height
    )


def test_savepoint_rescale_and_restore(site, story, tmp_path):
    site.feed(story.minutes(0, 20))
    site.submit(settings=PATIENT)
    assert "already" in site.run("submit", status=1).stderr
    site.await_minute(19)
    assert any(board.trends for board in site.boards().values())
    savepoint = Path(site.run("stop").stdout.strip().removeprefix("file:"))
    site.feed(story.minutes(20, 40), closes=True)

    wider = {"counting.sketch_width": 2**16}
    assert "counting.sketch_width is 65536" in site.run("submit", settings=wider, status=1).stderr
    # A savepoint that was moved has no note beside it. Then it is the job that refuses.
    moved, seeds = shutil.copytree(savepoint, tmp_path / "moved"), {"counting.sketch_seeds": "[7]"}
    refusal = site.run("submit", "--from", moved, settings=seeds, status=1).stderr
    assert "counting.sketch_seeds is [7]" in refusal
    assert "Traceback" not in refusal

    job = site.submit("--parallelism", "2", settings=PATIENT)
    assert savepoint.name in job.ask("/checkpoints")["latest"]["restored"]["external_path"]
    assert job.ask()["vertices"][-1]["parallelism"] == 2
    site.assert_ends_as(story.outcome)


def restart(server, when=lambda: True):
    server.kill()
    eventually(when)
    server.start()
