"""`groundswell submit` and `groundswell stop`."""

from typing import Annotated

import typer

from jobs.terminal import moment, say

app = typer.Typer()


@app.command()
def submit(
    parallelism: Annotated[
        int | None, typer.Option(min=1, help="Slots to take. [default: flink.parallelism]")
    ] = None,
    restore: Annotated[
        str | None, typer.Option("--from", metavar="PATH", help="A savepoint or a checkpoint.")
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start with no state, even if some is saved.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Where a new job begins. [default: the oldest record]"),
    ] = None,
    attach: Annotated[
        bool, typer.Option("--attach", help="Stay until the job is gone, for a supervisor.")
    ] = False,
) -> None:
    """Start the live job on a Flink cluster, from its newest savepoint or checkpoint if any."""
    from jobs.cluster.saved import SavedState
    from jobs.cluster.settings import FlinkSettings
    from jobs.cluster.submit import live_job, start_live
    from jobs.kafka.settings import KafkaSettings
    from jobs.settings import load
    from sinks.history.settings import HistorySettings
    from udfs.errors import UserError

    if restore and fresh:
        raise typer.BadParameter("give --from or --fresh, not both")
    load(HistorySettings).require_server()
    cluster, begins = load(FlinkSettings), moment(since, "--since")
    cluster = cluster.model_copy(update={"parallelism": parallelism or cluster.parallelism})
    if attach and (running := live_job(cluster)):
        return running.outlast()
    if not restore and not fresh:
        restore = SavedState(cluster.state, load(KafkaSettings).topic).newest()
    if restore and since:
        raise UserError(f"--since is for a new job, and this would resume {restore}: add --fresh")
    say(f"Resuming from {restore}" if restore else "Starting a new job")
    job = start_live(cluster, restore, begins)
    typer.echo(job.id)
    return job.outlast() if attach else None


@app.command()
def stop() -> None:
    """Stop the live job with a savepoint, and print where that is."""
    from jobs.cluster.settings import FlinkSettings
    from jobs.cluster.submit import stop_live
    from jobs.settings import load

    typer.echo(stop_live(load(FlinkSettings)))
