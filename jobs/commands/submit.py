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
) -> None:
    """Start the live job on a Flink cluster, from its newest savepoint or checkpoint if any."""
    from jobs.cluster.saved import SavedState
    from jobs.cluster.settings import FlinkSettings
    from jobs.cluster.submit import start_live
    from jobs.kafka.settings import KafkaSettings
    from jobs.settings import load
    from sinks.history.settings import HistorySettings
    from udfs.errors import UserError

    if restore and fresh:
        raise typer.BadParameter("give --from or --fresh, not both")
    load(HistorySettings).require_server()
    cluster, begins = load(FlinkSettings), moment(since, "--since")
    cluster = cluster.model_copy(update={"parallelism": parallelism or cluster.parallelism})
    if not restore and not fresh:
        restore = SavedState(cluster.state, load(KafkaSettings).topic).newest()
    if restore and since:
        raise UserError(f"--since is for a new job, and this would resume {restore}: add --fresh")
    say(f"Resuming from {restore}" if restore else "Starting a new job")
    typer.echo(start_live(cluster, restore, begins).id)


@app.command()
def stop() -> None:
    """Stop the live job with a savepoint, and print where that is."""
    from jobs.cluster.order import Order, job_name
    from jobs.cluster.rest import Cluster
    from jobs.cluster.settings import FlinkSettings
    from jobs.kafka.settings import KafkaSettings
    from jobs.settings import load
    from udfs.errors import UserError

    cluster, kafka = Cluster(load(FlinkSettings).url), load(KafkaSettings)
    if not (job := cluster.running(job_name(kafka, Order()))):
        raise UserError(f"no job on {cluster.url} is reading {kafka.topic}")
    typer.echo(job.stop())
