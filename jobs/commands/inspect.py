"""`groundswell inspect`."""

import sys

import typer

from jobs.reading.options import Files, with_input_flags

app = typer.Typer()


@app.command()
@with_input_flags
def inspect(files: Files) -> None:
    """Print each post as the job would see it, one JSON line a post."""
    from jobs.reading.files import read_posts
    from jobs.reading.inspection import Inspector
    from jobs.reading.report import Report
    from jobs.settings import load
    from udfs.places.settings import PlaceSettings
    from udfs.posts.settings import InputSettings
    from udfs.trust.settings import TrustSettings

    report, places = Report(), load(PlaceSettings)
    inspector = Inspector(places, load(TrustSettings))
    for posts in read_posts(files, report, load(InputSettings), places):
        sys.stdout.buffer.write(inspector.lines(posts))
    sys.stdout.buffer.flush()
    report.repeats = inspector.repeats
    print(*report.lines(), sep="\n", file=sys.stderr)
