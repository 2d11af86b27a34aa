"""The tables, as the migrations that made them. The SQL runs on every ClickHouse since 18.16."""

from collections.abc import Iterator
from contextlib import contextmanager

from sinks.history.clickhouse import Connection, HistoryError, connect
from sinks.history.settings import HistorySettings

# Version n is the first n of these. Only ever append, and make each safe to run twice.
MIGRATIONS = (
    """CREATE TABLE IF NOT EXISTS episodes (
        topic String,
        topic_hash UInt64,
        woeid UInt32,
        lang String,
        episode_id String,
        trended_at DateTime('UTC'),
        left_trending_at Nullable(DateTime('UTC')),
        last_seen_at DateTime('UTC'),
        peak_volume_1h UInt32,
        trend_type Enum8('breaking' = 1, 'sustained' = 2, 'recurring' = 3),
        category String,
        aliases Array(String),
        spelling_hashes Array(UInt64),
        suppressed UInt8,
        suppression_reason String
    ) ENGINE = ReplacingMergeTree(last_seen_at)
    PARTITION BY toYYYYMM(trended_at) ORDER BY (woeid, lang, trended_at, episode_id)""",
    """CREATE TABLE IF NOT EXISTS snapshots (
        woeid UInt32,
        lang String,
        as_of DateTime('UTC'),
        rank UInt16,
        topic String,
        topic_hash UInt64,
        episode_id String,
        score Float64,
        volume_1h UInt32,
        trend_type Enum8('breaking' = 1, 'sustained' = 2, 'recurring' = 3),
        category String,
        suppressed UInt8
    ) ENGINE = ReplacingMergeTree
    PARTITION BY toYYYYMM(as_of) ORDER BY (woeid, lang, as_of, rank)""",
    """CREATE TABLE IF NOT EXISTS decisions (
        id String,
        decided_at DateTime('UTC'),
        moderator String,
        action String,
        topic String,
        is_pattern UInt8,
        reason String,
        until Nullable(DateTime('UTC')),
        undoes String,
        signals String
    ) ENGINE = ReplacingMergeTree ORDER BY id""",
)

# The column that each table of the job's is partitioned, replaced and pruned by.
TIME_COLUMNS = {"episodes": "trended_at", "snapshots": "as_of"}


@contextmanager
def open_history(settings: HistorySettings) -> Iterator[Connection]:
    """A connection to tables of the current version."""
    with connect(settings) as connection:
        migrate(connection)
        yield connection


def migrate(connection: Connection) -> None:
    if not connection.run("SHOW TABLES LIKE 'migrations'"):
        connection.run(
            "CREATE TABLE IF NOT EXISTS migrations (version UInt32) "
            "ENGINE = ReplacingMergeTree ORDER BY version"
        )
    found = max((row["version"] for row in connection.run("SELECT * FROM migrations")), default=0)
    if found > len(MIGRATIONS):
        raise HistoryError(
            f"history is at version {found}, from a newer Groundswell; this one knows "
            f"{len(MIGRATIONS)}"
        )
    for version, statement in enumerate(MIGRATIONS[found:], found + 1):
        connection.run(statement)
        connection.insert("migrations", [{"version": version}])
