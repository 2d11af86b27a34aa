"""`groundswell setup`."""

from typing import Annotated

import typer

from jobs.terminal import say

app = typer.Typer()


@app.command()
def setup(
    kafka: Annotated[bool, typer.Option(help="Also fetch Kafka and its connector.")] = True,
) -> None:
    """Fetch what this machine lacks and compile the kernels now, not on first use."""
    from jobs.dataflow import warm_up
    from jobs.stack import tools
    from udfs.places.gazetteer import gazetteer

    say(f"Java:  {tools.java_home()}")
    say(f"Redis: {tools.redis_server()}")
    say(f"Model: {tools.spacy_model()}")
    if kafka:
        say(f"Kafka: {tools.kafka_classpath()}")
        say(f"       {tools.kafka_connector()}")
    say("Compiling, which takes a minute or two the first time")
    gazetteer()
    warm_up()
