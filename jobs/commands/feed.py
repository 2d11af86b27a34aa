"""`groundswell feed` and `groundswell bots`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from jobs.reading.options import FILES_HELP, with_input_flags
from jobs.terminal import progress_bar, say

if TYPE_CHECKING:
    from jobs.kafka.feeding import Pace

app = typer.Typer()


@app.command()
@with_input_flags
def feed(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE...]", help=FILES_HELP, allow_dash=True)
    ] = None,
    speed: Annotated[
        float | None,
        typer.Option(min=0.001, help="1 is real time, 60 an hour a minute. [default: full speed]"),
    ] = None,
    now: Annotated[bool, typer.Option("--now", help="Move the posts to the present.")] = False,
    keep_open: Annotated[
        bool, typer.Option("--keep-open", help="More follows: do not end the last ten seconds.")
    ] = False,
    bluesky: Annotated[bool, typer.Option("--bluesky", help="Stream Bluesky.")] = False,
    jetstream: Annotated[
        str | None, typer.Option(metavar="URL", help="Another Jetstream server, for --bluesky.")
    ] = None,
    mastodon: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Stream a server, with the token in $MASTODON_TOKEN."),
    ] = None,
) -> None:
    """Send files, or a network's live stream, to Kafka."""
    if sum(map(bool, (files, bluesky or jetstream, mastodon))) != 1:
        raise typer.BadParameter("give files, or --bluesky, or --mastodon URL")
    if not files and (speed or now or keep_open):
        raise typer.BadParameter("--speed, --now and --keep-open are for files")
    from jobs.kafka.feeding import Pace

    if files:
        _feed_files(files, Pace(speed=speed, to_present=now, closes=not keep_open))
    else:
        _feed_network(jetstream, mastodon)


def _feed_files(files: list[Path], pace: Pace) -> None:
    from jobs.kafka.feeding import feed
    from jobs.kafka.settings import KafkaSettings
    from jobs.reading.files import read_posts
    from jobs.reading.report import Report
    from jobs.settings import load
    from udfs.places.settings import PlaceSettings
    from udfs.posts.settings import InputSettings

    kafka, report = load(KafkaSettings), Report()
    posts = read_posts(files, report, load(InputSettings), load(PlaceSettings))
    with progress_bar("Sending") as show:
        feed(posts, kafka, pace, lambda sent: show(sent / (report.posts + report.notices)), say)
    say("\n".join([*report.lines(), f"Sent them to {kafka.topic}."]))


def _feed_network(jetstream: str | None, server: str | None) -> None:
    import os
    from functools import partial

    from rich.console import Console

    from jobs.feeds import bluesky, mastodon
    from jobs.kafka.relay import cursor_file, relay
    from jobs.kafka.settings import KafkaSettings
    from jobs.settings import load
    from jobs.stack.process import exit_on_signals
    from udfs.places.settings import PlaceSettings
    from udfs.posts.parser import Parser
    from udfs.posts.settings import InputSettings

    if server:
        network = partial(mastodon.statuses, server, os.environ.get("MASTODON_TOKEN"))
    else:
        network = partial(bluesky.events, jetstream or bluesky.JETSTREAM)
    kafka, parser = load(KafkaSettings), Parser(load(InputSettings), load(PlaceSettings))
    cursor = cursor_file(kafka, server or "Bluesky")
    exit_on_signals()
    say(f"Streaming to {kafka.topic}. Ctrl-C stops it; it will carry on from there.")
    with Console(stderr=True).status("Connecting") as status:
        relay(network, kafka, parser, cursor, lambda sent: status.update(f"{sent:,} records"))


@app.command()
def bots(
    lists: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", allow_dash=True, help="An account's id on each line."),
    ],
    remove: Annotated[bool, typer.Option("--remove", help="They are not bots after all.")] = False,
) -> None:
    """Tell the running job that accounts are bots. Their posts weigh nothing from then on."""
    from jobs.kafka.bots import read_accounts, send_verdicts
    from jobs.kafka.settings import KafkaSettings
    from jobs.settings import load

    accounts = read_accounts(lists)
    send_verdicts(load(KafkaSettings), accounts, are_bots=not remove)
    say(f"Sent {len(accounts):,} accounts as {'not bots' if remove else 'bots'}.")
