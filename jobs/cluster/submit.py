"""Starting the job on a cluster."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import msgspec

from jobs.cluster import flink
from jobs.cluster.order import Order, job_name
from jobs.cluster.rest import Cluster, Job, root_cause
from jobs.cluster.saved import SavedState, local_path, require_restorable
from jobs.cluster.settings import FlinkSettings
from jobs.dataflow import JobSettings
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Onwards
from jobs.kafka.topic import create_topics
from jobs.settings import load
from jobs.stack import tools
from sinks.history.schema import open_history
from sinks.history.settings import HistorySettings
from udfs.counting.settings import CountingSettings
from udfs.errors import UserError

_SECONDS_FOR_A_FIRST_RECORD = 90


def live_job(cluster: FlinkSettings) -> Job | None:
    return Cluster(cluster.url).running(job_name(load(KafkaSettings), Order()))


def start_live(cluster: FlinkSettings, restore: str | None, since: int | None = None) -> Job:
    """Return once the job has taken a checkpoint. If it fails before that, it is cancelled."""
    kafka, counting = load(KafkaSettings), JobSettings.load().counting
    order, saved = Order(Onwards(since)), SavedState(cluster.state, kafka.topic)
    is_checked = not restore or require_restorable(restore, counting)
    if twin := live_job(cluster):
        raise UserError(f"job {twin.id} is reading {kafka.topic} already: `groundswell stop` it")
    create_topics(kafka)
    with open_history(load(HistorySettings)):
        pass  # Its tables are made, and a wrong address is told here and not in a worker's log.

    job_id = uuid4().hex
    saved.note(job_id, counting)
    options = {"execution.checkpointing.dir": saved.url} | _recovery(restore)
    job = launch(cluster, order, options, job_id)
    try:
        if not is_checked:  # A step checks its state at its first record, if one comes.
            job.watch(job.has_output, _SECONDS_FOR_A_FIRST_RECORD)
        job.watch(job.is_working)
        job.checkpoint()
    except UserError as error:
        cause = job.failures()[-1:]
        job.cancel()
        if restore and not _is_checkpoint(restore):
            saved.discard(job_id)  # Or the next start would take its checkpoints for the newest.
        raise UserError(f"the job failed: {cause[0]}") if cause else error from None
    return job


def stop_live(cluster: FlinkSettings) -> str:
    """Returns where the savepoint is: beside the job's checkpoints, where `submit` looks."""
    if not (job := live_job(cluster)):
        raise UserError(f"no job on {cluster.url} is reading the topic (kafka.topic)")
    return job.stop(f"{SavedState(cluster.state, load(KafkaSettings).topic).url}/{job.id}")


def launch(
    cluster: FlinkSettings, order: Order, options: Mapping[str, str], job_id: str | None = None
) -> Job:
    """The job, with this process's settings, and `options` over those of flink-conf/."""
    if cluster.parallelism > (shards := load(CountingSettings).shards):
        raise UserError(f"flink.parallelism is over counting.shards, which is {shards}")
    tools.spacy_model()  # Downloaded in sight of the user, and not by a worker.
    program = ["jobs.cluster.job", msgspec.json.encode(order).decode()]
    return flink_run(cluster, program, options, job_id)


def flink_run(
    cluster: FlinkSettings, program: list[str], options: Mapping[str, str], job_id: str | None
) -> Job:
    """`program` is a Python module and its arguments."""
    Cluster(cluster.url).require_slots(cluster.parallelism)
    job_id = job_id or uuid4().hex
    address = urlsplit(cluster.url)
    where = {
        "execution.target": "remote",
        "rest.address": address.hostname,
        "rest.port": address.port,
        "parallelism.default": cluster.parallelism,
        "$internal.pipeline.job-id": job_id,
    }
    command = flink.command("flink", "run", "--detached", options={**where, **options})
    _run([*command, "-pyclientexec", sys.executable, "-pym", *program])
    return Job(Cluster(cluster.url), job_id)


def _run(command: list[str]) -> None:
    with tempfile.TemporaryDirectory(prefix="groundswell-") as scratch:
        brief = {"JVM_ARGS": f"-XX:TieredStopAtLevel=1 -Djava.io.tmpdir={scratch}"}
        environment = os.environ | flink.environment(Path(scratch)) | brief
        run = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if run.returncode:
        raise UserError(f"`flink run` failed: {root_cause(run.stdout + run.stderr)}")


def _recovery(restore: str | None) -> dict[str, str]:
    if not restore:
        return {}
    # A checkpoint passes to the new job, which deletes it in time. A savepoint stays the user's.
    return {
        "execution.state-recovery.path": str(local_path(restore) or restore),
        "execution.state-recovery.claim-mode": "CLAIM" if _is_checkpoint(restore) else "NO_CLAIM",
    }


def _is_checkpoint(location: str) -> bool:
    return Path(location).name.startswith("chk-")
