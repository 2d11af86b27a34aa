"""`groundswell explain`."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from jobs.reading.options import Files, with_input_flags

if TYPE_CHECKING:
    from jobs.explanation import Moment

app = typer.Typer()

_OUTCOMES = ("listed", "held", "surging", "rising", "calm", "warming")  # Furthest first.
_HEADINGS = "time (UTC)           window  observed  expected   floor  surprise    score  trust"
_ROWS = 40


@app.command()
@with_input_flags
def explain(
    topic: Annotated[str, typer.Argument(help="A word, a tag or the name of a trend.")],
    files: Files,
    woeid: Annotated[int, typer.Option(help="The region.")] = 1,
    every_tick: Annotated[bool, typer.Option("--all", help="Leave no row out.")] = False,
) -> None:
    """Show a topic's counts over time, and say why it was or was not listed."""
    from jobs import explanation
    from jobs.dataflow import JobSettings
    from jobs.progress import sorted_posts
    from jobs.reading.report import printable
    from udfs.errors import UserError

    settings = JobSettings.load()
    if woeid not in settings.tree.by_id:
        raise UserError(f"no region has the WOEID {woeid}")
    moments = explanation.explain(topic, woeid, sorted_posts(files, settings), settings)
    if not moments and (part := explanation.rarest_part(topic)):
        print(printable(f"{topic} is counted by its parts. These are the counts of {part}."))
        moments = explanation.explain(part, woeid, sorted_posts(files, settings), settings)
    subject = printable(f"{topic} in {settings.tree.by_id[woeid].name}")
    if not moments:
        print(f"{subject} was not listed: no post had it as a topic, or too few to get it a row.")
        return
    print(_HEADINGS)
    for moment in moments if every_tick else _telling(moments):
        print(printable(_row(moment)))
    furthest = min(moments, key=lambda m: (_OUTCOMES.index(m.standing.outcome), m.reading.tick))
    if furthest.standing.outcome == "listed":
        verdict = f"was listed at {_time(furthest)}, {furthest.standing.why}"
    else:
        alike = (m for m in moments if m.standing.outcome == furthest.standing.outcome)
        nearest = max(alike, key=lambda m: (m.reading.surprise, m.reading.voices))
        verdict = f"was not listed. At best, at {_time(nearest)}, it was {_words(nearest)}"
    print(f"\n{subject} {printable(verdict)}.")


def _telling(moments: list[Moment]) -> Iterator[Moment]:
    """Each change of outcome, and the strongest moments between."""
    step = len(moments) // _ROWS + 1
    for _, same in groupby(moments, key=lambda moment: moment.standing.outcome):
        first, *rest = same
        yield first
        for start in range(0, len(rest), step):
            yield max(rest[start : start + step], key=lambda moment: moment.reading.surprise)


def _row(moment: Moment) -> str:
    from udfs.clock import SECONDS_PER_TICK
    from udfs.counting.rows import SPANS

    reading, standing = moment
    minutes = SPANS[reading.horizon] * SECONDS_PER_TICK / 60
    score, trust = ("" if n is None else f"{n:.2f}" for n in (standing.score, standing.trust))
    return (
        f"{_time(moment)} {minutes:3g} min {reading.voices:9.1f} "
        f"{reading.normal_share * reading.posts:9.1f} {reading.floor:7.1f} "
        f"{reading.surprise:9.2f} {score:>8} {trust:>6}  {_words(moment)}"
    )


def _words(moment: Moment) -> str:
    return f"{moment.standing.outcome}: {moment.standing.why}"


def _time(moment: Moment) -> str:
    from udfs.clock import end_of

    return f"{datetime.fromtimestamp(end_of(moment.reading.tick), UTC):%Y-%m-%d %H:%M:%S}"
