"""From a topic to batches of raw lines, each of one tick, without leaving the JVM.

A window drops a late row and says nothing. So each row is first given a stamp that cannot be late,
and it is Python, which can read the post's own time, that decides what is too old.
"""

from typing import Any

from pyflink.common import Types
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.java_gateway import get_gateway
from pyflink.table import Schema, StreamTableEnvironment, Table, TableDescriptor

from jobs.kafka.connection import java_properties
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Between, Offsets, Span
from jobs.tables import in_one_subtask
from udfs.clock import SECONDS_PER_TICK

FEW_LINES = 1024  # Smaller batches share a key across partitions, so as to be read together.

PLANNER = {
    "table.local-time-zone": "UTC",
    "table.exec.uid.generation": "ALWAYS",
    "table.optimizer.agg-phase-strategy": "ONE_PHASE",  # Gathering twice makes nothing smaller.
}

NO_TIME = "TO_TIMESTAMP_LTZ(0, 3)"
WATERMARK = f"COALESCE(CURRENT_WATERMARK(stamp), {NO_TIME})"
PAST_WATERMARK = f"{WATERMARK} + INTERVAL '0.001' SECOND"
HAS_WATERMARK = f"{WATERMARK} > {NO_TIME} + INTERVAL '1' DAY"
# Neighbouring offsets make a batch: the longer the records the fewer, up to 16 MB in any case.
# A cast cuts bytes short at no cost, where CHAR_LENGTH would walk through every record.
FITS = "CAST(CAST(line AS BYTES) AS VARBINARY({})) = CAST(line AS BYTES)"
BATCH = f"""CASE WHEN {FITS.format(1024)} THEN pos / 16384 * 3
                WHEN {FITS.format(16384)} THEN pos / 1024 * 3 + 1
                ELSE pos / 16 * 3 + 2 END"""
PARTITION_TIME = """MAX(CAST(stamp AS TIMESTAMP_LTZ(3)))
    OVER (PARTITION BY part ORDER BY arrival ROWS UNBOUNDED PRECEDING)"""


def line_batches(env: StreamExecutionEnvironment, kafka: KafkaSettings, span: Span) -> DataStream:
    """Rows of (key, (tick, lines)). Each comes before the watermark that ends its tick."""
    with in_one_subtask(env) as tables:
        return _batches(tables, kafka, span)


def _batches(tables: StreamTableEnvironment, kafka: KafkaSettings, span: Span) -> DataStream:
    for name, value in PLANNER.items():
        tables.get_config().set(name, value)
    tables.create_temporary_table("topic", _topic(kafka, span))

    earliest = PAST_WATERMARK
    if isinstance(span, Between) and span.repeatable:
        # The watermark races with the reader. A partition's own time, which it trails, does not.
        earliest = f"{PARTITION_TIME} - {_seconds(kafka.disorder_seconds)}"
    never_late = tables.sql_query(f"""
        SELECT part, {BATCH} AS batch, CAST(line AS BYTES) AS line,
               GREATEST(CAST(stamp AS TIMESTAMP_LTZ(3)), {earliest}) AS stamp,
               {"TRUE" if isinstance(span, Between) else HAS_WATERMARK} AS is_sure
        FROM topic WHERE line IS NOT NULL""")
    tables.create_temporary_view("records", _timed_by_stamp(tables, never_late))

    # After a restart the window remembers its watermark, and the source has none yet. Until it
    # does, any row might be late, so each goes round the window on its own.
    gathered = f"""
        WITH sure AS (SELECT * FROM records WHERE is_sure)
        SELECT {_key(f"IF(COUNT(*) < {FEW_LINES}, 0, part)")},
               ROW({_tick("window_start")}, ARRAY_AGG(line))
        FROM TUMBLE(TABLE sure, DESCRIPTOR(stamp), {_seconds(SECONDS_PER_TICK)})
        GROUP BY window_start, window_end, part, batch"""
    alone = f"""
        SELECT {_key("0")}, ROW({_tick("stamp")}, ARRAY[line]) FROM records WHERE NOT is_sure"""
    # A union in SQL would be a task of its own, with every line copied into it.
    return _for_python(tables, gathered).union(_for_python(tables, alone))


def _for_python(tables: StreamTableEnvironment, query: str) -> DataStream:
    stream = tables.to_data_stream(tables.sql_query(query))
    # The same rows, under the name that PyFlink's keyed operators know their type by.
    row_type = Types.ROW([Types.INT(), batch_type()]).get_java_type_info()
    stream._j_data_stream.getTransformation().setOutputType(row_type)
    return stream


def batch_type() -> Any:
    return Types.ROW([Types.LONG(), Types.OBJECT_ARRAY(Types.PRIMITIVE_ARRAY(Types.BYTE()))])


def _timed_by_stamp(tables: StreamTableEnvironment, rows: Table) -> Table:
    """Make the column `stamp` event time, under the same watermarks. SQL cannot say that."""
    schema = Schema.new_builder().watermark("stamp", "SOURCE_WATERMARK()").build()
    # In Flink's internal rows: `to_data_stream` would convert each record there and back.
    types = get_gateway().jvm.org.apache.flink.table.types.utils.DataTypeUtils
    internal = types.toInternalDataType(rows._j_table.getResolvedSchema().toPhysicalRowDataType())
    stream = DataStream(tables._j_tenv.toDataStream(rows._j_table, internal))
    return tables.from_data_stream(stream, schema)


def _topic(kafka: KafkaSettings, span: Span) -> TableDescriptor:
    now = "CURRENT_ROW_TIMESTAMP()"
    if isinstance(span, Between):
        now = f"TO_TIMESTAMP_LTZ({span.latest}, 0)"
    # Neither a timestamp in the future nor a record that cannot be JSON is let near the clock.
    is_credible = f"sent <= {now} + {_seconds(kafka.grace_seconds)} AND line LIKE '%{{%'"
    delay = f"{_seconds(kafka.disorder_seconds)} - INTERVAL '0.001' SECOND"
    schema = (
        Schema.new_builder()
        .column("line", "STRING")
        .column_by_metadata("part", "INT", "partition", True)
        .column_by_metadata("pos", "BIGINT", "offset", True)
        .column_by_metadata("sent", "TIMESTAMP_LTZ(3)", "timestamp", True)
        .column_by_expression("arrival", "PROCTIME()")
        .column_by_expression("stamp", f"CASE WHEN {is_credible} THEN sent ELSE {NO_TIME} END")
        .watermark("stamp", f"LEAST(stamp, CAST({now} AS TIMESTAMP_LTZ(3))) - {delay}")
    )
    table = TableDescriptor.for_connector("kafka").format("raw").schema(schema.build())
    for name, value in _options(kafka, span).items():
        table.option(name, value)
    return table.build()


def _options(kafka: KafkaSettings, span: Span) -> dict[str, str]:
    options = {"topic": kafka.topic, "properties.isolation.level": "read_committed"}
    if isinstance(span, Between):
        # No idleness here: it could end time early, and a finished partition holds nothing back.
        options |= _between("startup", span.start) | _between("bounded", span.end)
    else:
        options |= {
            "scan.startup.mode": "timestamp" if span.since else "earliest-offset",
            "scan.watermark.idle-timeout": f"{kafka.idle_seconds} s",
            "properties.group.id": f"groundswell.{kafka.topic}",  # Only so that lag can be watched.
        }
        if span.since:
            options["scan.startup.timestamp-millis"] = str(1000 * span.since)
    return options | {f"properties.{name}": v for name, v in java_properties(kafka).items()}


def _between(edge: str, offsets: Offsets) -> dict[str, str]:
    listed = ";".join(f"partition:{p},offset:{offset}" for p, offset in offsets.items())
    return {f"scan.{edge}.mode": "specific-offsets", f"scan.{edge}.specific-offsets": listed}


def _key(partition: str) -> str:
    return f"CAST(MOD(batch + 97 * {partition}, 1024) AS INT)"


def _tick(time: str) -> str:
    return f"UNIX_TIMESTAMP(CAST({time} AS STRING)) / {SECONDS_PER_TICK}"


def _seconds(count: int) -> str:
    return f"INTERVAL '{count // 3600}:{count // 60 % 60}:{count % 60}' HOUR TO SECOND"
