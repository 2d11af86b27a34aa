"""`groundswell up`."""

from pathlib import Path
from typing import Annotated

import typer

from jobs.terminal import say

app = typer.Typer()


@app.command()
def up(
    data: Annotated[
        Path | None,
        typer.Option(file_okay=False, help="Where all is kept. [default: the user's data folder]"),
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the API.")] = 8000,
    kafka_port: Annotated[int, typer.Option(min=1, max=65535)] = 9092,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Leave the job's state, and read the topic again.")
    ] = False,
) -> None:
    """Run Kafka, Redis, history, the job and the API on this machine, from where they stopped."""
    import shlex

    from platformdirs import user_data_path

    from jobs.stack.machine import one_machine
    from jobs.stack.process import exit_on_signals

    folder = (data or user_data_path("groundswell")).resolve()
    exit_on_signals()
    with one_machine(folder, port, kafka_port, say, fresh) as machine:
        typer.echo(
            f"Up at {machine.url}, with Kafka at 127.0.0.1:{kafka_port}.\n"
            f"The API's token is in {folder / 'env'}. In another shell:\n"
            f"  . {shlex.quote(str(folder / 'env'))}\n"
            "  groundswell feed FILE...    # or --bluesky, or --mastodon URL"
        )
        machine.watch(say)
