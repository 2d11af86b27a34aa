"""Making a range of history again, from the topic."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from jobs.cluster.order import Draft, Order
from jobs.cluster.rest import Job
from jobs.cluster.settings import FlinkSettings
from jobs.cluster.submit import launch
from jobs.kafka.ranges import Range
from jobs.stack.flink import LocalCluster
from sinks.history import writing
from sinks.history.schema import open_history
from sinks.history.settings import HistorySettings
from udfs.errors import UserError

OPTIONS = {
    "restart-strategy.type": "none",  # Nothing has changed yet, so it is simply run again.
    "execution.checkpointing.interval": f"{2**63 - 1}ms",  # Flink's word for never.
    "execution.checkpointing.checkpoints-after-tasks-finish": "false",
}


def backfill(
    wanted: Range,
    cluster: FlinkSettings,
    history: HistorySettings,
    on_progress: Callable[[float], None] = lambda share: None,
) -> dict[str, int]:
    """Returns the rows now in the range, by table. History changes only once the job is done."""
    draft = Draft(f"draft_{uuid4().hex[:12]}_", wanted.horizon)
    with _drafting(history, draft.name):
        job = launch(cluster, Order(wanted.span, draft), OPTIONS)

        def is_done() -> bool:
            on_progress(_share_done(job, wanted))
            return job.status() == "FINISHED"

        try:
            job.watch(is_done)
        finally:
            job.cancel()
        on_progress(1)
        with open_history(history) as tables:
            return writing.replace_range(
                tables, draft.name, wanted.since, wanted.until, draft.horizon
            )


@contextmanager
def private_cluster(parallelism: int) -> Iterator[FlinkSettings]:
    """One that lasts as long as the `with` block, so that a backfill takes no live job's slots."""
    with tempfile.TemporaryDirectory(prefix="groundswell-") as folder:
        cluster = LocalCluster(Path(folder))
        with cluster.job_manager(), cluster.task_manager(parallelism):
            yield FlinkSettings(url=cluster.url, parallelism=parallelism, state=folder)


@contextmanager
def _drafting(history: HistorySettings, name: str) -> Iterator[None]:
    with open_history(history) as tables:
        writing.start_draft(tables, name)
    try:
        yield
    finally:
        with suppress(UserError), open_history(history) as tables:
            writing.drop_draft(tables, name)


def _share_done(job: Job, wanted: Range) -> float:
    """By the watermark that has reached the last step."""
    vertices = job.ask()["vertices"]
    marks = job.ask(f"/vertices/{vertices[-1]['id']}/watermarks") if vertices else []
    reached = min((int(mark["value"]) / 1000 for mark in marks), default=0)
    return min(max((reached - wanted.begins) / (wanted.horizon - wanted.begins), 0), 1)
