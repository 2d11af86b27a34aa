"""Files through the job, on an embedded Flink.

The source, the steps and the sink pass the names of files, since the JVM has no use for the bytes.
"""

import tempfile
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import polars as pl
from pyflink.common import Row, Types
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.table import Schema, TableDescriptor

from jobs.allocation import tune_for_batches
from jobs.dataflow import JobSettings
from jobs.embedded import embedded_flink
from jobs.graph import job_options, trend_updates
from jobs.mail import TICKET_BYTES, Depot
from jobs.operators import addressed_type, shard_keys
from jobs.progress import progress_bar, unsorted_posts
from jobs.spool import Spool
from jobs.tables import in_one_subtask
from udfs.clock import SECONDS_PER_TICK
from udfs.errors import UserError
from udfs.ranking.board import Update

# These bound what a long replay holds in memory. Watermarks pass only between bundles, and a
# channel has about twenty segments.
_PACE = {
    "python.fn-execution.bundle.size": "8",
    "taskmanager.memory.segment-size": f"{2 * TICKET_BYTES} b",
}


def replay_files(
    paths: Sequence[Path], settings: JobSettings, parallelism: int
) -> Generator[Update]:
    return replay(unsorted_posts(paths, settings, parallelism), settings, parallelism)


def replay(
    batches: Iterable[pl.DataFrame], settings: JobSettings, parallelism: int = 1
) -> Generator[Update]:
    """`batches` are `POSTS` in any order. Each shard's updates come in order."""
    tune_for_batches()
    shards = settings.counting.shards
    if parallelism > shards:
        raise UserError(f"parallelism is {parallelism}, but counting.shards is only {shards}")
    with tempfile.TemporaryDirectory(prefix="groundswell-", ignore_cleanup_errors=True) as scratch:
        spool = Spool(Path(scratch))
        with ThreadPoolExecutor() as meanwhile:
            job = meanwhile.submit(_plan, spool, settings, parallelism)
            ticks = spool.write(batches, settings)
        with progress_bar() as progress, job.result().execute_and_collect("replay") as results:
            task = progress.add_task("Replaying", total=len(ticks))
            for path in map(Path, results):
                update = msgspec.msgpack.decode(path.read_bytes(), type=Update)
                path.unlink()
                progress.update(task, completed=update.as_of // SECONDS_PER_TICK - ticks.start)
                yield update


def _plan(spool: Spool, settings: JobSettings, parallelism: int) -> DataStream:
    scratch = spool.schedule.parent
    env = embedded_flink(parallelism, scratch, job_options(settings) | _PACE)
    tickets = _tickets(env, spool, settings.counting.shards)
    updates = trend_updates(tickets, settings, Depot(scratch))
    return updates.map(partial(_hand_over, scratch), Types.STRING())


def _tickets(env: StreamExecutionEnvironment, spool: Spool, shards: int) -> DataStream:
    schema = (
        Schema.new_builder()
        .column("complete_ms", "BIGINT")
        .column("shard", "INT")
        .column("ticket", "STRING")
        .column_by_expression("complete", "TO_TIMESTAMP_LTZ(complete_ms, 3)")
        .watermark("complete", "complete")
    )
    table = TableDescriptor.for_connector("filesystem").format("csv").schema(schema.build())
    table.option("path", spool.schedule.as_uri())
    with in_one_subtask(env) as tables:
        tables.create_temporary_table("schedule", table.build())
        addressed = tables.sql_query(f"""
            SELECT ARRAY{shard_keys(shards)}[shard + 1] AS f0, CAST(ticket AS BYTES) AS f1
            FROM schedule""")
        return tables.to_append_stream(addressed, addressed_type())


def _hand_over(folder: Path, addressed: Row) -> str:
    """By way of a file, because Flink's `collect` brings bytes to Python one at a time."""
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        file.write(addressed[1])
    return file.name
