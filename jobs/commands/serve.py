"""`groundswell serve`"""

from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535)] = 8000,
    workers: Annotated[int, typer.Option(min=1, help="Processes; one for each core.")] = 2,
) -> None:
    """Serve the API and the web page, from the boards in Redis."""
    from jobs.service import application, configured_service
    from serving import server

    configured_service().mirror.ledger.open()  # A bad setting is told once, not by every worker.
    address = server.free_address(host, port)
    typer.echo(f"Serving on http://{host}:{port}", err=True)
    server.run(application, address, port, workers)
