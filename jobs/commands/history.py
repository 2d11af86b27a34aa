"""`groundswell history`."""

from typing import Annotated, Literal

import typer

from jobs.terminal import moment

app = typer.Typer()


@app.command()
def history(
    topic: Annotated[
        str | None, typer.Argument(help="Say when this trended, under any spelling.")
    ] = None,
    place: Annotated[
        str | None,
        typer.Option(help="A name or a WOEID. [default: anywhere for a topic, else the world]"),
    ] = None,
    at: Annotated[
        str | None, typer.Option(metavar="TIME", help="Show the board as of that whole minute.")
    ] = None,
    first: Annotated[str | None, typer.Option("--from", metavar="TIME")] = None,
    last: Annotated[str | None, typer.Option("--to", metavar="TIME")] = None,
    lang: Annotated[str, typer.Option(help="The world's board for one language.")] = "",
    form: Annotated[Literal["table", "json", "csv"], typer.Option("--format")] = "table",
) -> None:
    """Say what trended in a place at a time or over a range, or when a topic trended."""
    from jobs import archive
    from jobs.settings import load
    from sinks.history import reading
    from sinks.history.schema import open_history
    from sinks.history.settings import HistorySettings
    from udfs.places.settings import PlaceSettings
    from udfs.places.tree import WORLD, Places

    if at and (topic or first or last):
        raise typer.BadParameter("--at shows a whole board: it takes no topic, --from or --to")
    minute, since, until = moment(at, "--at"), moment(first, "--from"), moment(last, "--to")
    since, until = since or 0, reading.END_OF_TIME if until is None else until
    if since > until:
        raise typer.BadParameter("--from is after --to")
    places = Places(load(PlaceSettings))
    woeid = archive.place_named(place, places) if place else None if topic else WORLD
    with open_history(load(HistorySettings)) as tables:
        if minute is not None:
            minute -= minute % 60
            lines = reading.snapshots(tables, since=minute, until=minute, woeid=woeid, lang=lang)
            answer = archive.board(lines, places)
        else:
            found = reading.episodes(
                tables, since=since, until=until, woeid=woeid, lang=lang, topic=topic
            )
            answer = archive.episodes(found, places)
    {"table": archive.print_table, "json": archive.print_json, "csv": archive.print_csv}[form](
        answer
    )
