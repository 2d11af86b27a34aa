"""The peer: Flink SQL, all in the JVM, counting hashtags and nothing else.

It lists each region's top 30 by distinct accounts, over five minutes, every minute. It has every
advantage: state on the heap, no sink, and each post in one region where the job has up to four.

    python -m benchmarks.job.peer FORM FOLDER    files, on an embedded Flink
    flink run -pym benchmarks.job.peer FORM      the topic in the settings, on a cluster
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from pyflink.datastream import StreamExecutionEnvironment
from pyflink.table import StreamTableEnvironment

from jobs.embedded import embedded_flink
from jobs.kafka.settings import KafkaSettings
from jobs.settings import load
from jobs.stack import tools

PARALLELISM = 2
OPTIONS = {"state.backend.type": "hashmap", "pipeline.object-reuse": "true"}
# At 6,000 posts a second its state outgrows the heap that the job runs in. This gives it 6 GB.
ROOM = {"taskmanager.memory.process.size": "9g", "taskmanager.memory.managed.size": "512m"}

_COLUMNS = {
    "native": """user_id STRING, `timestamp` BIGINT, geo ROW<woeid INT>,
        account_id AS user_id, region AS geo.woeid,
        posted AS TO_TIMESTAMP_LTZ(`timestamp`, 3)""",
    "twitter": """`user` ROW<id_str STRING>, timestamp_ms STRING, place ROW<full_name STRING>,
        account_id AS `user`.id_str, region AS place.full_name,
        posted AS TO_TIMESTAMP_LTZ(COALESCE(CAST(timestamp_ms AS BIGINT), 0), 3)""",
}
TOP_TAGS = r"""
    WITH tags AS (
        SELECT posted, account_id, region, LOWER(tag) AS tag
        FROM posts CROSS JOIN UNNEST(REGEXP_EXTRACT_ALL(text, '(?U)#(\w+)', 1)) AS found(tag)
    ), counts AS (
        SELECT window_start, window_end, region, tag, COUNT(DISTINCT account_id) AS accounts
        FROM HOP(TABLE tags, DESCRIPTOR(posted), INTERVAL '1' MINUTE, INTERVAL '5' MINUTES)
        GROUP BY window_start, window_end, region, tag
    )
    SELECT window_end, CAST(region AS STRING), tag, accounts FROM (
        SELECT *, ROW_NUMBER() OVER (
            PARTITION BY window_start, window_end, region ORDER BY accounts DESC) AS place
        FROM counts)
    WHERE place <= 30"""


def with_posts(env: StreamExecutionEnvironment, form: str, source: dict[str, str]) -> Any:
    tables = StreamTableEnvironment.create(env)
    options = ", ".join(f"'{name}' = '{value}'" for name, value in source.items())
    tables.execute_sql(f"""
        CREATE TABLE posts (text STRING, {_COLUMNS[form]},
            WATERMARK FOR posted AS posted - INTERVAL '5' SECOND)
        WITH ('format' = 'json', {options})""")
    return tables


def _start(tables: Any) -> Any:
    tables.execute_sql("""
        CREATE TABLE nowhere (until_ TIMESTAMP(3), region STRING, tag STRING, accounts BIGINT)
        WITH ('connector' = 'blackhole')""")
    return tables.execute_sql(f"INSERT INTO nowhere {TOP_TAGS}")


def from_files(form: str, folder: str) -> None:
    with TemporaryDirectory() as scratch:
        env = embedded_flink(PARALLELISM, Path(scratch), OPTIONS, "-XX:+UseParallelGC -Xms4g")
        _start(with_posts(env, form, {"connector": "filesystem", "path": folder})).wait()


def from_kafka(form: str) -> None:
    kafka, env = load(KafkaSettings), StreamExecutionEnvironment.get_execution_environment()
    env.add_jars(tools.kafka_connector().as_uri())
    source = {
        "connector": "kafka",
        "topic": kafka.topic,
        "properties.bootstrap.servers": kafka.servers,
        "scan.startup.mode": "earliest-offset",
        "scan.bounded.mode": "latest-offset",
    }
    _start(with_posts(env, form, source))


if __name__ == "__main__":
    from_files(*sys.argv[1:]) if sys.argv[2:] else from_kafka(sys.argv[1])
