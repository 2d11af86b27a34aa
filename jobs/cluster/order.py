"""What a run of the job is asked to do."""

from msgspec import Struct, field

from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Onwards, Span


class Draft(Struct):
    """Where a backfill writes, in place of Redis and the tables of history."""

    name: str
    horizon: int  # The epoch second up to which its ticks are whole.


class Order(Struct):
    span: Span = field(default_factory=Onwards)
    draft: Draft | None = None


def job_name(kafka: KafkaSettings, order: Order) -> str:
    return f"Groundswell {'backfill of' if order.draft else 'on'} {kafka.topic}"
