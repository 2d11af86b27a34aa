"""`groundswell demo`."""

from pathlib import Path
from typing import Annotated

import typer

from jobs.reading.options import FILES_HELP, with_input_flags
from jobs.terminal import say

app = typer.Typer()


@app.command()
@with_input_flags
def demo(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help=FILES_HELP, allow_dash=True)
    ] = None,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port of the page.")] = 8000,
    bluesky: Annotated[bool, typer.Option("--bluesky", help="Show Bluesky, live.")] = False,
    jetstream: Annotated[
        str | None, typer.Option(metavar="URL", help="Another Jetstream server, for --bluesky.")
    ] = None,
) -> None:
    """Show the trends in files, on Bluesky, or in a generated stream, until stopped."""
    import tempfile

    from jobs.stack.process import exit_on_signals

    if files and (bluesky or jetstream):
        raise typer.BadParameter("give files or --bluesky, not both")
    exit_on_signals()
    with tempfile.TemporaryDirectory(prefix="groundswell-") as folder:
        if bluesky or jetstream:
            _show_bluesky(Path(folder), port, jetstream)
        else:
            _show_replay(Path(folder), port, files)


def _show_replay(folder: Path, port: int, files: list[Path] | None) -> None:
    import time

    from jobs.dataflow import JobSettings
    from jobs.stack import demo

    settings = JobSettings.load()
    with demo.showroom(folder, port, None if files else demo.GENERATED) as (api, token):
        if files:
            demo.show_files(files, settings)
            _announce(api.url, token)
        else:
            say(f"{demo.GENERATED} Running the last {demo.PAST_SECONDS // 60} minutes of them.")
            demo.show_generated(settings, lambda: _announce(api.url, token))
        while True:
            api.require_running()
            time.sleep(1)


def _show_bluesky(folder: Path, port: int, jetstream: str | None) -> None:
    import time

    from jobs.dataflow import JobSettings
    from jobs.feeds import bluesky
    from jobs.kafka.relay import relay
    from jobs.kafka.settings import KafkaSettings
    from jobs.settings import load
    from jobs.stack.machine import one_machine
    from jobs.stack.process import free_port
    from sinks.history.settings import HistorySettings
    from udfs.errors import UserError
    from udfs.posts.parser import Parser

    if load(HistorySettings).url:
        raise UserError(
            "history.url is set, and a demo keeps nothing: use `up` and `feed --bluesky`"
        )
    settings = JobSettings.load()
    with one_machine(folder, port, free_port(), say) as machine:
        # Jetstream can replay its past, which spares the wait for baselines.
        since = int((time.time() - 15 * 60) * 1e6)
        events = bluesky.events(jetstream or bluesky.JETSTREAM, since)
        parser, kafka = Parser(settings.input, settings.places), load(KafkaSettings)
        machine.alongside(lambda: relay(lambda _: events, kafka, parser, folder / "cursor"))
        _announce(machine.url, machine.token)
        machine.watch(say)


def _announce(url: str, token: str) -> None:
    typer.echo(f"Open {url}\nThe moderator's token is {token}\nCtrl-C stops it, and keeps nothing.")
