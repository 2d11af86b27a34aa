"""Files through the job, on an embedded Flink."""

import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import msgspec
import polars as pl
from pyflink.common import Row, Types
from pyflink.datastream import DataStream
from rich.console import Console
from rich.progress import Progress

from jobs.dataflow import JobSettings
from jobs.embedded import embedded_flink
from jobs.graph import job_options, trend_updates
from jobs.reading.files import read_posts
from jobs.reading.order import in_time_order
from jobs.reading.report import Report
from jobs.spool import read_spool, write_spool
from udfs.clock import SECONDS_PER_TICK
from udfs.errors import UserError
from udfs.ranking.board import Update


def replay_files(
    paths: Sequence[Path], settings: JobSettings, parallelism: int
) -> Iterator[Update]:
    """With progress bars, and an account of what was read, on standard error."""
    report, console = Report(), Console(stderr=True)
    progress = Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )
    reading, working = progress.add_task("Reading"), progress.add_task("Replaying", total=1)

    def posts() -> Iterator[pl.DataFrame]:
        for frame in read_posts(paths, report, settings.input, settings.places):
            progress.update(reading, completed=report.bytes_read, total=report.bytes_total)
            yield frame
        console.out(*report.lines(), sep="\n", highlight=False)

    with progress:
        batches = in_time_order(posts())
        yield from replay(
            batches, settings, parallelism, lambda n: progress.update(working, completed=n)
        )


def replay(
    batches: Iterable[pl.DataFrame],
    settings: JobSettings,
    parallelism: int = 1,
    on_progress: Callable[[float], None] = lambda share: None,
) -> Iterator[Update]:
    """`batches` are in time order, and split no tick. Each shard's updates come in order."""
    shards = settings.counting.shards
    if parallelism > shards:
        raise UserError(
            f"parallelism is {parallelism}, but there are only {shards} counting.shards"
        )
    with tempfile.TemporaryDirectory(prefix="groundswell-") as scratch:
        spool = Path(scratch, "spool")
        spool.touch()
        with ThreadPoolExecutor() as meanwhile:
            job = meanwhile.submit(_plan, spool, settings, parallelism)
            ticks = write_spool(batches, spool, settings)
        with job.result().execute_and_collect("Groundswell replay") as results:
            for path in map(Path, results):
                update = msgspec.msgpack.decode(path.read_bytes(), type=Update)
                path.unlink()
                on_progress((update.as_of / SECONDS_PER_TICK - ticks.start) / len(ticks))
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
