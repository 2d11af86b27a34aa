"""Files through the job, on an embedded Flink."""

import tempfile
from collections.abc import Generator, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import polars as pl
from pyflink.common import Row, Types
from pyflink.datastream import DataStream

from jobs.allocation import tune_for_batches
from jobs.dataflow import JobSettings
from jobs.embedded import embedded_flink
from jobs.graph import job_options, trend_updates
from jobs.progress import progress_bar, unsorted_posts
from jobs.spool import read_spool, write_spool
from udfs.clock import SECONDS_PER_TICK
from udfs.errors import UserError
from udfs.ranking.board import Update


def replay_files(
    paths: Sequence[Path], settings: JobSettings, parallelism: int
) -> Generator[Update, None, None]:
    return replay(unsorted_posts(paths, settings, parallelism), settings, parallelism)


def replay(
    batches: Iterable[pl.DataFrame], settings: JobSettings, parallelism: int = 1
) -> Generator[Update, None, None]:
    """`batches` are `POSTS` in any order. Each shard's updates come in order."""
    tune_for_batches()
    shards = settings.counting.shards
    if parallelism > shards:
        raise UserError(f"parallelism is {parallelism}, but counting.shards is only {shards}")
    with tempfile.TemporaryDirectory(prefix="groundswell-", ignore_cleanup_errors=True) as scratch:
        spool = Path(scratch, "spool")
        spool.touch()
        with ThreadPoolExecutor() as meanwhile:
            job = meanwhile.submit(_plan, spool, settings, parallelism)
            ticks = write_spool(batches, spool, settings)
        with progress_bar() as progress, job.result().execute_and_collect("replay") as results:
            task = progress.add_task("Replaying", total=len(ticks))
            for path in map(Path, results):
                update = msgspec.msgpack.decode(path.read_bytes(), type=Update)
                path.unlink()
                progress.update(task, completed=update.as_of // SECONDS_PER_TICK - ticks.start)
                yield update


def _plan(spool: Path, settings: JobSettings, parallelism: int) -> DataStream:
    env = embedded_flink(parallelism, spool.parent, job_options(settings))
    updates = trend_updates(read_spool(env, spool, settings.counting.shards), settings)
    return updates.map(partial(_hand_over, spool.parent), Types.STRING())


def _hand_over(folder: Path, addressed: Row) -> str:
    """By way of a file, because Flink's `collect` brings bytes to Python one at a time."""
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as file:
        file.write(addressed[1])
    return file.name
