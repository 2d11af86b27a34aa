"""`python -m benchmarks.quality [SECTION...]`."""

import pkgutil
import sys
import time
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.quality.output import NoData, Options
from udfs.errors import UserError

# Each section is the function of that name, in the module given.
SECTIONS = {
    "football": "real",
    "slow": "real",
    "names": "names",
    "spam": "spam",
    "rising": "stories",
    "categories": "categories",
    "nab": "series",
    "stories": "stories",
    "habits": "stories",
    "scales": "scales",
    "integrity": "integrity",
}


def main(
    sections: Annotated[
        list[str] | None, typer.Argument(help=f"By default, all: {', '.join(SECTIONS)}.")
    ] = None,
    data: Annotated[
        Path | None,
        typer.Option(envvar="GROUNDSWELL_DATA", exists=True, file_okay=False, help="Real posts."),
    ] = None,
    nab: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="CSV series, with their windows.json."),
    ] = None,
    quick: Annotated[bool, typer.Option("--quick", help="Few and small streams.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="The first seed.")] = 0,
    streams: Annotated[int | None, typer.Option(min=1, help="How many seeds.")] = None,
    verbose: Annotated[bool, typer.Option("--verbose", help="Print each miss.")] = False,
) -> None:
    """Measure the boards' quality beside other scorers, and say which targets are met."""
    if unknown := [name for name in sections or () if name not in SECTIONS]:
        raise UserError(f"no section is named {unknown[0]!r}; there are {', '.join(SECTIONS)}")
    options = Options(data, nab, quick, seed, streams, verbose)
    for name in sections or SECTIONS:
        started = time.monotonic()
        try:
            pkgutil.resolve_name(f"benchmarks.quality.{SECTIONS[name]}:{name}")(options)
            print(f"  ({name} took {time.monotonic() - started:.0f} s)", flush=True)
        except NoData:
            print(f"\nSkipped {name}: it needs real posts, from --data or GROUNDSWELL_DATA.")


if __name__ == "__main__":
    try:
        typer.run(main)
    except UserError as error:
        sys.exit(str(error))
