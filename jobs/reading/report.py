"""What was read, and what could not be."""

from dataclasses import dataclass, field

from udfs.posts.batch import Parsed
from udfs.posts.record import Kind

_MOST_EXAMPLES = 20


@dataclass
class Report:
    posts: int = 0
    notices: int = 0
    skipped: int = 0  # Good records with nothing to count, such as likes and private posts.
    bad: int = 0
    repeats: int = 0  # Posts that came before, where the caller looks for them.
    bytes_read: int = 0  # Of the files as they are on disk, for a progress bar.
    bytes_total: int = 0
    examples: list[str] = field(default_factory=list)  # The first bad records, with their causes.
    warnings: list[str] = field(default_factory=list)

    def add(self, name: str, parsed: Parsed) -> None:
        notices = int((parsed.posts["kind"] != Kind.POST).sum())
        self.posts += parsed.posts.height - notices
        self.notices += notices
        self.skipped += parsed.skipped
        self.bad += len(parsed.rejects)
        for line, cause in parsed.rejects[: _MOST_EXAMPLES - len(self.examples)]:
            self.examples.append(f"{name}, line {line}: {cause}")

    def lines(self) -> list[str]:
        """The account for the user, safe to print on a terminal."""
        counts = {
            "repeat": self.repeats,
            "notice": self.notices,
            "skipped record": self.skipped,
            "bad record": self.bad,
        }
        totals = [
            _counted(self.posts - self.repeats, "post"),
            *(_counted(n, k) for k, n in counts.items() if n),
        ]
        unlisted = self.bad - len(self.examples)
        more = [f"... and {_counted(unlisted, 'more bad record')}"] if unlisted else []
        lines = (*self.warnings, *self.examples, *more, f"Read {', '.join(totals)}.")
        return [printable(line) for line in lines]


def printable(text: str) -> str:
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
