"""The service's way to the job. It is passed in, since `jobs` alone knows Kafka."""

from collections.abc import Sequence
from typing import Protocol


class Intake(Protocol):
    def __call__(self, records: Sequence[bytes], /) -> None:
        """Hand over native records. It returns once Kafka has them all, or raises `UserError`."""
