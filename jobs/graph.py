"""The job's graph. Replay, live and backfill differ only in their source and their sinks.

records -> accounts -> topics -> recall -> boards -> updates
              |          |         ^         ^
              +-- posts -|---------+         |
                         +---- readings -----+
"""

import sys

from pyflink.datastream import DataStream

from jobs.dataflow import ACCOUNTS, BOARDS, RECALL, TOPICS, JobSettings, Stage
from jobs.mail import Mail
from jobs.operators import StepOperator, addressed_type, by_key, parcels_for, shard_keys


def trend_updates(records: DataStream, settings: JobSettings, mail: Mail) -> DataStream:
    """From addressed parcels of `udfs.intake`, under watermarks, to addressed `Update`s."""
    keys = shard_keys(settings.counting.shards)

    def run(stage: Stage, first: DataStream, *more: DataStream) -> DataStream:
        operator = StepOperator(stage, settings, keys, mail)
        parcels = by_key(first.union(*more) if more else first)
        return parcels.process(operator, addressed_type()).uid(stage.name).name(stage.name)

    def after(stage: Stage, *senders: DataStream) -> DataStream:
        return run(stage, *(parcels_for(stage, sender) for sender in senders))

    accounts = run(ACCOUNTS, records)  # Topics, trust, one voice an account.
    topics = after(TOPICS, accounts)  # Counts by region and topic; the test for a surge.
    recall = after(RECALL, accounts, topics)  # The posts behind each surge.
    return after(BOARDS, accounts, topics, recall)  # Holds, stories, names, order.


def job_options(settings: JobSettings) -> dict[str, str]:
    """What the graph needs of Flink, wherever it runs."""
    return {
        "pipeline.max-parallelism": str(settings.counting.shards),
        "pipeline.auto-watermark-interval": "50 ms",
        "pipeline.object-reuse": "true",
        "execution.buffer-timeout.interval": "50 ms",
        "execution.runtime-mode": "STREAMING",
        # A watermark waits at each Python step for its bundle to close.
        "python.fn-execution.bundle.time": "100",
        # With this, a slot's steps share one Python process, and its start-up and libraries.
        "python.fn-execution.memory.managed": "true",
        "python.executable": sys.executable,
    }
