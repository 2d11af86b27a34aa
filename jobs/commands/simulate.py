"""`groundswell simulate`."""

import re
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from udfs.errors import UserError

app = typer.Typer()

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 7 * 86400, "y": 365 * 86400}
_LONGEST = 30 * _SECONDS["y"]
_FASTEST = 200_000


@app.command()
def simulate(
    out: Annotated[
        Path, typer.Argument(dir_okay=False, help="A file (.gz and .zst compress), or - to print.")
    ] = Path("-"),
    rate: Annotated[float, typer.Option(help="Background posts a second.")] = 50,
    duration: Annotated[str, typer.Option(help="Such as 90s, 30m, 6h, 3d, 2w or 2y.")] = "30m",
    posts: Annotated[
        int | None, typer.Option(min=1, help="About so many background posts, in place of --rate.")
    ] = None,
    start: Annotated[datetime, typer.Option(help="In UTC.")] = datetime(2026, 3, 2, 12),  # noqa: DTZ001
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same stream.")] = 0,
    surges: Annotated[
        int | None, typer.Option(min=0, max=10_000, help="How many real surges to plant.")
    ] = None,
    campaigns: Annotated[
        int | None, typer.Option(min=0, max=10_000, help="How many campaigns to plant.")
    ] = None,
    habits: Annotated[bool, typer.Option(help="Plant a daily and a weekly hashtag.")] = True,
    facts: Annotated[bool, typer.Option(help="Give accounts an age, followers and so on.")] = True,
    hot_tag: Annotated[
        bool, typer.Option("--hot-tag", help="Put one hashtag in half of the posts.")
    ] = False,
    form: Annotated[
        Literal["native", "twitter"], typer.Option("--format", help="The kind of JSON line.")
    ] = "native",
    truth: Annotated[
        Path | None, typer.Option(dir_okay=False, help="Write the planted events to this file.")
    ] = None,
) -> None:
    """Write a seeded stream of posts, with known surges and campaigns, as JSON lines."""
    import msgspec
    from xopen import xopen

    from jobs.simulator import twitter
    from jobs.simulator.stream import Plan, Simulation
    from udfs.posts import native

    seconds = _seconds(duration)
    rate = posts / seconds if posts else rate
    if not 0 < rate <= _FASTEST:
        raise UserError(f"the rate must be over 0 and at most {_FASTEST:,} a second, not {rate:g}")
    if not 1990 <= start.year <= 2200:
        raise UserError(f"the start must be from 1990 to 2200, not {start.year}")
    plan = Plan(
        rate=rate,
        seconds=seconds,
        start=int(start.replace(tzinfo=UTC).timestamp()),
        seed=seed,
        surges=surges,
        campaigns=campaigns,
        habits=habits,
        facts=facts,
        hot_share=0.5 * hot_tag,
    )
    simulation = Simulation(plan)
    lines = twitter.lines if form == "twitter" else native.lines
    try:
        if truth:
            truth.write_bytes(msgspec.json.Encoder().encode_lines(simulation.events))
        with xopen(str(out), "wb") as file:
            for frame in simulation.frames():
                file.write(b"\n".join([*lines(frame), b""]))
    except BrokenPipeError:
        raise  # The reader, such as `head`, has seen enough. Typer ends quietly.
    except OSError as error:
        raise UserError(f"cannot write {error.filename or out}: {error.strerror}") from None


def _seconds(duration: str) -> int:
    parts = re.fullmatch(r"(\d{1,10}(?:\.\d+)?)([smhdwy]?)", duration.strip())
    seconds = round(float(parts[1]) * _SECONDS[parts[2] or "s"]) if parts else 0
    if not 0 < seconds <= _LONGEST:
        raise UserError(f"{duration!r} is not a duration from 1s to 30y, such as 30m, 6h or 2w")
    return seconds
