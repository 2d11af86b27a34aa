"""The arguments shared by commands that read files. Light to import, for `--help`."""

import inspect
import os
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

FILES_HELP = "Files or folders of posts in any known format; - is standard input."

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help=FILES_HELP, allow_dash=True)]

_FLAGS = {
    "text_column": ("NAME", "The column that holds the text."),
    "author_column": ("NAME", "The column that holds the account."),
    "time_column": ("NAME", "The column that holds the time; A+B joins two."),
    "id_column": ("NAME", "The column that holds the post's id."),
    "timezone": ("ZONE", "The zone of a table's times, if they name none. [default: UTC]"),
    "day_order": ("dmy|mdy", "How to read a date such as 01/02/2024."),
    "encoding": ("NAME", "The files' encoding. [default: detected]"),
}


def with_input_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command the flags that describe a file. Each sets its namesake in `InputSettings`."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        for name in _FLAGS:
            if (value := arguments.pop(name, None)) is not None:
                os.environ[f"GROUNDSWELL_INPUT__{name.upper()}"] = value
        command(**arguments)

    flags = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[str | None, typer.Option(metavar=metavar, help=text)],
        )
        for name, (metavar, text) in _FLAGS.items()
    ]
    own = inspect.signature(command)
    run.__signature__ = own.replace(parameters=[*own.parameters.values(), *flags])  # type: ignore[attr-defined]
    run.__annotations__ = command.__annotations__ | {flag.name: flag.annotation for flag in flags}
    return run
