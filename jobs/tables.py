"""Flink SQL as the first part of a dataflow."""

from collections.abc import Iterator
from contextlib import contextmanager

from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment


@contextmanager
def in_one_subtask(env: StreamExecutionEnvironment) -> Iterator[StreamTableEnvironment]:
    """One reader has one watermark. Of several, an idle one's would be old, and its rows late."""
    parallelism, tables = env.get_parallelism(), StreamTableEnvironment.create(env)
    tables.get_config().set("table.exec.resource.default-parallelism", "1")
    yield tables
    env.set_parallelism(parallelism)  # The planner has passed its own on to the whole job.
