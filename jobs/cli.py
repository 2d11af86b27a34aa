"""The `groundswell` command."""

import gc
import importlib
import os
import pkgutil
import sys
from pathlib import Path
from typing import Annotated

import typer

from jobs import commands
from udfs.errors import UserError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for module in pkgutil.iter_modules(commands.__path__):
    app.add_typer(importlib.import_module(f"{commands.__name__}.{module.name}").app)


@app.callback()
def configure(
    config: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="A TOML file of settings.")
    ] = None,
    overrides: Annotated[
        list[str] | None, typer.Option("--set", metavar="TABLE.NAME=VALUE", help="One setting.")
    ] = None,
) -> None:
    """Trending topics for the world, each country and each city."""
    # Flags become environment variables, so that every process started from here sees them.
    if config:
        os.environ["GROUNDSWELL_CONFIG"] = str(config.resolve())
    for override in overrides or []:
        name, equals, value = override.partition("=")
        if not equals or "." not in name:
            raise typer.BadParameter(f"{override!r} is not TABLE.NAME=VALUE", param_hint="--set")
        os.environ[f"GROUNDSWELL_{name.replace('.', '__').upper()}"] = value


def main() -> None:
    try:
        app(prog_name="groundswell")
    except UserError as error:
        sys.exit(f"groundswell: {error}")
    finally:
        gc.freeze()  # Or Python looks through all that the libraries made, just to exit.


if __name__ == "__main__":
    main()
