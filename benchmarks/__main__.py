"""`python -m benchmarks [SECTION...]`."""

import os
import pkgutil
import platform
import time
from typing import Annotated

import typer

from jobs.simulator.stream import Plan

# Each section is the function `main` of a module. The job's take the plan of a stream.
OF_THE_JOB = ("files", "kafka", "shares")
SECTIONS = {
    **{name: f"job.{name}" for name in (*OF_THE_JOB, "latency", "commands", "memory")},
    **{name: name for name in ("readers", "places", "reads", "audiences")},
}


def main(
    sections: Annotated[
        list[str] | None, typer.Argument(help=f"By default, all: {', '.join(SECTIONS)}.")
    ] = None,
    rate: Annotated[int, typer.Option(min=1, help="Posts in a second of event time.")] = 6000,
    minutes: Annotated[int, typer.Option(min=1, help="Of event time.")] = 30,
    seed: Annotated[int, typer.Option(min=0)] = 0,
) -> None:
    """Measure speed and memory beside their peers, and say which targets are met."""
    if unknown := set(sections or ()) - SECTIONS.keys():
        raise typer.BadParameter(f"no section is named {unknown.pop()!r}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    for name in sections or SECTIONS:
        started = time.monotonic()
        section = pkgutil.resolve_name(f"benchmarks.{SECTIONS[name]}:main")
        section(
            Plan(rate=rate, seconds=60 * minutes, seed=seed)
        ) if name in OF_THE_JOB else section()
        print(f"  ({name} took {time.monotonic() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    typer.run(main)
