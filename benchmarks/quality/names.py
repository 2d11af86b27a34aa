"""Whether the top rows of real boards are distinct, sensibly named stories."""

import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from importlib.resources import files

import msgspec

from benchmarks.printing import table, target
from benchmarks.quality import known
from benchmarks.quality.listing import Row, folded
from benchmarks.quality.output import Options, share

_TOP = 5
_VERDICTS = ("good", "repeat", "poor", "handle", "unlabelled")


class Labels(msgspec.Struct):
    stories: list[list[str]]
    poor: list[str]

    def story_of(self, name: str) -> int | None:
        words = {folded(name), *map(folded, name.split())}
        return next((n for n, it in enumerate(self.stories) if words & {*map(folded, it)}), None)


def names(options: Options) -> None:
    """The world's top five, read once a minute. A row that has no label counts as bad."""
    text = files(__package__).joinpath("names.toml").read_text(encoding="utf-8")
    streams = msgspec.convert(tomllib.loads(text), dict[str, Labels])
    rows, overall = [], Counter[str]()
    for stream in known.MATCHES if options.quick else streams:
        showing = known.showing(options.data / stream)
        seen = Counter(
            judged
            for minute in range(min(showing.world.times, default=showing.end), showing.end, 60)
            for _, state in showing.world.during(minute, minute)
            for judged in verdicts(state[:_TOP], streams[stream])
        )
        counts = Counter(verdict for verdict, _ in seen.elements())
        overall += counts
        rows.append(
            [stream, share(counts["good"], counts.total()), *map(counts.__getitem__, _VERDICTS[1:])]
        )
        for shown in ("repeat", "poor", "unlabelled") if options.verbose else ("unlabelled",):
            if found := [
                f"{name} ({n})" for (verdict, name), n in seen.items() if verdict == shown
            ]:
                print(f"  {stream}, {shown}: {', '.join(found)}")
    table("Minutes of top-5 rows on real boards (model-labelled)", ["stream", *_VERDICTS], rows)
    good, total = overall["good"], overall.total()
    target(f"90% are a distinct, well-named story: {share(good, total)}", 0 < 0.9 * total <= good)


def verdicts(rows: Sequence[Row], labels: Labels) -> Iterator[tuple[str, str]]:
    """A bare handle says who was spoken to, and not what happened."""
    told = set()
    for row in rows:
        story = labels.story_of(row.name)
        if row.name.startswith("@"):
            yield "handle", row.name
        elif folded(row.name) in map(folded, labels.poor):
            yield "poor", row.name
        elif story is None:
            yield "unlabelled", row.name
        else:
            yield "repeat" if story in told else "good", row.name
            told.add(story)
