"""Which part of the topic a job reads."""

from msgspec import Struct

Offsets = dict[int, int]  # By partition.


class Onwards(Struct, frozen=True, tag=True):
    """Everything from an epoch second on, without end. None is from the oldest record."""

    since: int | None = None


class Between(Struct, frozen=True, tag=True):
    """The records from `start` up to `end`. The job then finishes."""

    start: Offsets
    end: Offsets
    latest: int  # The epoch second after which a timestamp is in the future.
    repeatable: bool = True  # Whether late posts too get the same tick in every run.

    @property
    def records(self) -> int:
        return sum(self.end[partition] - self.start[partition] for partition in self.end)


Span = Onwards | Between
