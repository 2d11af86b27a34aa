"""One module a command, each with a `typer.Typer` named `app`.

Every module here is imported for `--help`, so a command imports what it needs when it runs.
"""
