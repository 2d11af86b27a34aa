"""`groundswell backfill` and `groundswell audit`: the commands that read a range again."""

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated

import typer

from jobs.terminal import edge, iso, progress_bar, say

if TYPE_CHECKING:
    from jobs.kafka.ranges import Range

app = typer.Typer()

_EDGE = "TIME|OFFSETS"
First = Annotated[
    str | None,
    typer.Option("--from", metavar=_EDGE, help="A time, or offsets such as 0=120,1=98."),
]
Last = Annotated[
    str | None, typer.Option("--to", metavar=_EDGE, help="Both default to the topic's own ends.")
]
WarmUp = Annotated[
    float, typer.Option(min=0, max=1e6, help="Hours to read before the range, for baselines.")
]
RUN_OUT_HOURS = 6  # Read after a range of times, to see the ends of the episodes that start in it.
WORST_SHOWN = 10


@app.command()
def backfill(
    first: First = None,
    last: Last = None,
    warm_up: WarmUp = 24,
    parallelism: Annotated[int, typer.Option(min=1, help="Subtasks for each step.")] = 1,
    cluster: Annotated[
        bool, typer.Option("--cluster", help="Run on flink.url, and not on this machine.")
    ] = False,
) -> None:
    """Make a range of history again from Kafka, in place of what is there. Live boards stay."""
    from contextlib import nullcontext

    from jobs.cluster.backfill import backfill, private_cluster
    from jobs.cluster.settings import FlinkSettings
    from jobs.dataflow import JobSettings
    from jobs.settings import load
    from jobs.stack.process import exit_on_signals
    from sinks.history.settings import HistorySettings

    history = load(HistorySettings)
    JobSettings.load()  # A bad setting is told before a cluster is started.
    if cluster:
        history.require_server()
    wanted = _range(first, last, warm_up, RUN_OUT_HOURS)
    shared = load(FlinkSettings).model_copy(update={"parallelism": parallelism})
    exit_on_signals(status=1)
    with (
        nullcontext(shared) if cluster else private_cluster(parallelism) as flink,
        progress_bar("Backfilling") as show,
    ):
        rows = backfill(wanted, flink, history, show)
    typer.echo(
        f"The range now has {rows['episodes']:,} episodes, {rows['snapshots']:,} snapshot rows."
    )


@app.command()
def audit(
    first: First = None,
    last: Last = None,
    warm_up: WarmUp = 24,
    threshold: Annotated[
        float, typer.Option(min=0, max=1, help="Fail if the mean overlap is below this.")
    ] = 0.9,
) -> None:
    """Count a range again exactly, and compare each minute's top 10 with what was published."""
    from statistics import fmean

    from jobs.dataflow import JobSettings
    from jobs.kafka.audit import compare, recount
    from jobs.kafka.settings import KafkaSettings
    from jobs.kafka.topic import open_topic
    from jobs.reading.report import printable
    from jobs.settings import load
    from sinks.history.reading import snapshots
    from sinks.history.schema import open_history
    from sinks.history.settings import HistorySettings
    from udfs.errors import UserError

    settings, wanted = JobSettings.load(), _range(first, last, warm_up, 0)
    with open_topic(load(KafkaSettings)) as topic, progress_bar("Recounting") as show:
        recounted, is_exact = recount(topic, wanted, settings, show)
    with open_history(load(HistorySettings)) as history:
        boards = compare(snapshots(history, since=wanted.since + 1, until=wanted.until), recounted)
    if not is_exact:
        say(
            "Memory had no room for every topic, so the rarest were estimated. Try a shorter range."
        )
    for board in sorted((b for b in boards if b.overlap < 1), key=lambda b: b.overlap)[
        :WORST_SHOWN
    ]:
        as_of, woeid, lang = board.minute
        typer.echo(
            printable(
                f"{iso(as_of)} {woeid} {lang}: {board.overlap:.0%}; only published: "
                f"{board.only_published}; only recounted: {board.only_recounted}"
            )
        )
    overlap = fmean(board.overlap for board in boards) if boards else 1
    typer.echo(f"Top-10 overlap: {overlap:.1%}, over {len(boards):,} boards that list anything.")
    if overlap < threshold:
        raise UserError(f"the overlap is below the threshold of {threshold:.0%}")


def _range(first: str | None, last: str | None, warm_up: float, run_out: float) -> Range:
    from jobs.kafka.ranges import plan_range
    from jobs.kafka.settings import KafkaSettings
    from jobs.kafka.topic import open_topic
    from jobs.settings import load

    kafka, edges = load(KafkaSettings), (edge(first, "--from"), edge(last, "--to"))
    with open_topic(kafka) as topic:
        wanted = plan_range(topic, kafka, *edges, round(3600 * warm_up), round(3600 * run_out))
    margin = timedelta(seconds=wanted.since - wanted.begins)
    say(
        f"From {iso(wanted.since)} to {iso(wanted.until)}, with a warm-up margin of {margin} "
        f"({warm_up:g} h asked for): {wanted.span.records:,} records."
    )
    return wanted
