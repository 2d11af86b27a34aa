"""Every metric of the job's own. Prometheus has each as `flink_..._operator_groundswell_NAME`."""

from enum import StrEnum, auto

GROUP = "groundswell"


class Counter(StrEnum):
    POSTS = auto()
    NOTICES = auto()
    REJECTS = auto()  # Records that could not be read, or were past a limit.
    LATE_POSTS = auto()  # Too late to count.
    FUTURE_POSTS = auto()
    BOARDS = auto()
    HISTORY_DROPPED = auto()  # Entries that a full outbox gave up.


class Gauge(StrEnum):
    BOARD_AGE_SECONDS = auto()  # From the event time of the shard that is furthest behind.
    OUTBOX_BYTES = auto()
    HISTORY_FAILURES = auto()
    REDIS_FAILURES = auto()
    REDIS_REFILLS = auto()
