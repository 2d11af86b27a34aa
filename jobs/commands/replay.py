"""`groundswell replay`."""

from pathlib import Path
from typing import Annotated

import typer

from jobs.reading.options import Files, with_input_flags

app = typer.Typer()


@app.command()
@with_input_flags
def replay(
    files: Files,
    parallelism: Annotated[int, typer.Option(min=1, help="Subtasks for each step.")] = 1,
    json: Annotated[
        bool, typer.Option("--json", help="Print each board, as a JSON line, when it changes.")
    ] = False,
    report: Annotated[
        Path | None, typer.Option(dir_okay=False, writable=True, help="Write an HTML timeline.")
    ] = None,
) -> None:
    """Run files through the job on an embedded Flink, and say what trended."""
    from jobs import narration
    from jobs.dataflow import JobSettings
    from jobs.replay import replay_files
    from jobs.settings import load
    from serving.settings import ApiSettings
    from udfs.errors import UserError
    from udfs.ranking.merge import boards_in_order

    settings, api = JobSettings.load(), load(ApiSettings)
    if report and not report.parent.is_dir():
        raise UserError(f"no such folder for the report: {report.parent}")
    updates = replay_files(files, settings, parallelism)
    boards = (b for b in boards_in_order(updates, settings.counting.shards) if b.lang is None)
    if report:
        from jobs.report import write_report

        kept = list(boards)
        write_report(kept, settings.tree, report)
        boards = (board for board in kept)
    if json:
        narration.print_changes(boards, settings.tree, api)
    else:
        narration.print_episodes(boards, settings.tree)
