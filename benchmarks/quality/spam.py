"""Likely spam, a real quiz and a known hoax, all in real posts."""

from benchmarks.quality import known
from benchmarks.quality.listing import Target
from benchmarks.quality.output import Options, table, target
from benchmarks.quality.product import Showing


def spam(options: Options) -> None:
    """The likely spam stays off, the real events stay on, and what becomes of #KochFarms."""
    real = known.FOOTBALL if options.quick else known.FOOTBALL | known.QUIZ | known.SLOW
    groups = {"likely spam": {known.CITY: known.SPAM}, "real": real}
    groups |= {} if options.quick else {"hoax": {known.TROLLS: [known.HOAX]}}
    rows = [
        [event.terms[0], truth, *_fate(known.showing(options.data / name), event)]
        for truth, files in groups.items()
        for name, events in files.items()
        for event in events
    ]
    header = ["topic", "truth", "listed for s", "held for s"]
    table("Spam and real events in real posts, on any board", header, rows)
    target("the likely spam stays off", not any(row[2] for row in rows if row[1] == "likely spam"))
    stay_on = all(row[2] and not row[3] for row in rows if row[1] == "real")
    target("the real events are listed, and never held", stay_on)


def _fate(showing: Showing, event: Target) -> list[int]:
    """For how many seconds of its span a topic was listed, and held."""
    return [
        len(
            {
                second
                for row, start, end in showing.anywhere(lists)
                if row.mentions(event.terms)
                for second in range(max(start, event.onset), min(end, event.end))
            }
        )
        for lists in (showing.listed, showing.held)
    ]
