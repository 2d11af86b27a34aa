"""`groundswell rings`."""

from typing import Annotated

import typer

from jobs.reading.options import Files, with_input_flags
from jobs.terminal import iso, say

app = typer.Typer()


@app.command()
@with_input_flags
def rings(
    files: Files,
    accounts: Annotated[int, typer.Option(min=2, help="The fewest that make a ring.")] = 10,
    occasions: Annotated[int, typer.Option(min=2, help="How often each must join in.")] = 3,
) -> None:
    """Find accounts that keep pushing the same things together, and print them as a bot list."""
    from jobs.dataflow import JobSettings
    from jobs.progress import unsorted_posts
    from jobs.reading.report import printable
    from udfs.trust.rings import find_rings

    found = find_rings(unsorted_posts(files, JobSettings.load()), accounts, occasions)
    for ring in found:
        span = f"from {iso(ring.first_ms // 1000)} to {iso(ring.last_ms // 1000)}"
        about = f"# {len(ring.accounts)} accounts in {ring.pushes} pushes {span}"
        print(printable(f"{about}, such as {', '.join(ring.examples)}"))
        print(*map(printable, ring.accounts), sep="\n")
    members = {account for ring in found for account in ring.accounts}
    say(f"Rings: {len(found):,}, of {len(members):,} accounts. Read before `groundswell bots`.")
