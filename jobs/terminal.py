"""What the operators' commands share: their flags for times and offsets, and what they print."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime

import typer

from udfs.errors import UserError


def say(message: str) -> None:
    typer.echo(message, err=True)


def iso(second: int) -> str:
    return datetime.fromtimestamp(second, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def moment(written: str | None, flag: str) -> int | None:
    """An epoch second, from a time as posts write it. With no zone it is UTC."""
    from udfs.posts.post import BadRecord
    from udfs.posts.times import epoch_ms

    try:
        return None if written is None else epoch_ms(written) // 1000
    except BadRecord:
        raise UserError(f"{flag}: {written!r} is not a time such as 2026-03-02T12:30Z") from None


def edge(written: str | None, flag: str) -> int | dict[int, int] | None:
    """A time, or offsets written `PARTITION=OFFSET,...`."""
    if written is None or "=" not in written:
        return moment(written, flag)
    if not re.fullmatch(r"\d+=\d+(,\d+=\d+)*", written):
        raise UserError(f"{flag}: {written!r} is not a list of offsets such as 0=120,1=98")
    return {int(p): int(offset) for p, offset in re.findall(r"(\d+)=(\d+)", written)}


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function that takes the share done. A log gets a line for each tenth."""
    from rich.console import Console
    from rich.progress import Progress

    console, told = Console(stderr=True), 0
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        task = progress.add_task(label, total=1)

        def show(share: float) -> None:
            nonlocal told
            progress.update(task, completed=share)
            if not console.is_terminal and int(10 * share) > told:
                told = int(10 * share)
                say(f"{label}: {share:.0%}")

        yield show
