"""Files as a Flink source. Their posts are sorted and batched first, into a spool of parcels.

A line of the spool is a watermark, a shard and a parcel. Flink reads it no faster than the
job can work, so a long replay holds no more in memory than a short one.
"""

import base64
from collections.abc import Iterable
from pathlib import Path

import polars as pl
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.table import Schema, StreamTableEnvironment, TableDescriptor

from jobs.dataflow import JobSettings
from jobs.operators import addressed_type, shard_keys
from jobs.tables import in_one_subtask
from udfs.clock import MS_PER_TICK
from udfs.intake import intake


def write_spool(batches: Iterable[pl.DataFrame], path: Path, settings: JobSettings) -> range:
    """`batches` are in time order, and split no tick. Returns the ticks that they span."""
    first = last = complete_ms = 0
    with path.open("wb") as spool:
        for records in batches:
            first = first or records["time"][0] // MS_PER_TICK
            last = records["time"][-1] // MS_PER_TICK
            parcels = list(intake(records, settings.trust, settings.counting.shards))
            for parcel in parcels:
                if parcel is parcels[-1]:
                    complete_ms = (last + 1) * MS_PER_TICK - 1
                spool.write(b"%015d%03d" % (complete_ms, parcel.shard))
                spool.write(base64.b64encode(parcel.pack()))
                spool.write(b"\n")
    return range(first, last + 1)


def read_spool(env: StreamExecutionEnvironment, path: Path, shards: int) -> DataStream:
    """A stream of addressed parcels."""
    with in_one_subtask(env) as tables:
        return _parcels(tables, path, shards)


def _parcels(tables: StreamTableEnvironment, path: Path, shards: int) -> DataStream:
    schema = (
        Schema.new_builder()
        .column("line", "STRING")
        .column_by_expression("complete", "TO_TIMESTAMP_LTZ(CAST(LEFT(line, 15) AS BIGINT), 3)")
        .watermark("complete", "complete")
    )
    spool = TableDescriptor.for_connector("filesystem").format("raw").schema(schema.build())
    tables.create_temporary_table("spool", spool.option("path", path.as_uri()).build())
    parcels = tables.sql_query(f"""
        SELECT ARRAY{shard_keys(shards)}[CAST(SUBSTRING(line, 16, 3) AS INT) + 1] AS f0,
               CAST(FROM_BASE64(SUBSTRING(line, 19)) AS BYTES) AS f1
        FROM spool""")
    return tables.to_append_stream(parcels, addressed_type())
