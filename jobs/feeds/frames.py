"""What every feed shares: its frames, reconnecting, and dropping repeats."""

import logging
import random
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from jobs.reading.report import printable

LARGEST_FRAME = 4 << 20  # Bytes.

_REMEMBERED = 100_000

log = logging.getLogger(__name__)


class Frame(NamedTuple):
    record: bytes  # One line of JSON, as the parser reads it.
    cursor: int  # Given back to the feed, it resumes from this frame. 0 if there is none yet.


@dataclass(frozen=True)
class Backoff:
    first_seconds: float = 1
    longest_seconds: float = 60
    sleep: Callable[[float], None] = time.sleep


def reconnecting(
    name: str,
    connect: Callable[[], Iterator[Frame]],
    faults: tuple[type[Exception], ...],
    backoff: Backoff,
) -> Iterator[Frame]:
    """The frames of one connection after another. Waits double until one brings something new."""
    wait = backoff.first_seconds
    while True:
        cause = "the server closed the connection"
        try:
            for frame in connect():
                wait = backoff.first_seconds
                yield frame
        except faults as fault:
            cause = printable(str(fault) or type(fault).__name__)
        seconds = wait * random.uniform(0.75, 1)
        log.warning("%s: %s; reconnecting in %.0f s", name, cause, seconds)
        backoff.sleep(seconds)
        wait = min(2 * wait, backoff.longest_seconds)


def is_refusal(status: int) -> bool:
    """Whether an HTTP status says that trying again would not help."""
    return 400 <= status < 500 and status not in (408, 429)


class Recent:
    """The latest records, to know them when a resumed stream sends them again."""

    def __init__(self) -> None:
        self._hashes: OrderedDict[int, None] = OrderedDict()

    def is_new(self, key: Hashable) -> bool:
        if (known := hash(key)) in self._hashes:
            return False
        self._hashes[known] = None
        if len(self._hashes) > _REMEMBERED:
            self._hashes.popitem(last=False)
        return True
