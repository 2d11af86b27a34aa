"""Reading files in time order, with a progress bar and an account on standard error."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl
from rich.console import Console
from rich.progress import Progress

from jobs.dataflow import JobSettings
from jobs.reading.files import read_posts
from jobs.reading.order import in_time_order
from jobs.reading.report import Report


def progress_bar() -> Progress:
    console = Console(stderr=True)
    return Progress(
        console=console, transient=True, redirect_stdout=False, disable=not console.is_terminal
    )


def sorted_posts(paths: Sequence[Path], settings: JobSettings) -> Iterator[pl.DataFrame]:
    return in_time_order(unsorted_posts(paths, settings))


def unsorted_posts(
    paths: Sequence[Path], settings: JobSettings, processes: int = 1
) -> Iterator[pl.DataFrame]:
    report = Report()
    with progress_bar() as progress:
        task = progress.add_task("Reading")
        for frame in read_posts(paths, report, settings.input, settings.places, processes):
            progress.update(task, completed=report.bytes_read, total=report.bytes_total)
            yield frame
    progress.console.out(*report.lines(), sep="\n", highlight=False)
