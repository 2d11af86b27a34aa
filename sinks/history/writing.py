"""Adding to history, replacing a range of it, and letting the old go."""

import time
from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import asdict

from sinks.history.clickhouse import Connection, HistoryError, Row
from sinks.history.rows import Episode, Rows, Snapshot
from sinks.history.schema import TIME_COLUMNS
from sinks.history.settings import HistorySettings

DAY_SECONDS = 86_400


def write(connection: Connection, rows: Rows, draft: str = "") -> None:
    """Add rows, to the tables or to a draft of them. Writing a row twice changes nothing."""
    _insert(connection, "episodes", draft, rows.episodes)
    _insert(connection, "snapshots", draft, rows.snapshots)


def start_draft(connection: Connection, draft: str) -> None:
    """Make empty copies of the tables, so that a backfill that fails has changed nothing."""
    for table in TIME_COLUMNS:
        connection.run(f"CREATE TABLE {draft}{table} AS {table}")


def drop_draft(connection: Connection, draft: str) -> None:
    for table in TIME_COLUMNS:
        connection.run(f"DROP TABLE IF EXISTS {draft}{table}")


def replace_range(
    connection: Connection, draft: str, since: int, until: int, horizon: int
) -> dict[str, int]:
    """Put a draft's rows in place of all others after `since` and up to `until`, and count them.

    An episode belongs to the range in which it started. One that has been seen after `horizon`,
    which is as far as the draft goes, is left as it is.
    """
    counts = {}
    for table, column in TIME_COLUMNS.items():
        in_range = f"{column} > toDateTime({since:d}) AND {column} <= toDateTime({until:d})"
        spared = f"AND last_seen_at <= toDateTime({horizon:d})" if table == "episodes" else ""
        connection.run(f"ALTER TABLE {table} DELETE WHERE {in_range} {spared}")
        _await_mutations(connection, table)
        drafted = f"FROM {draft}{table} FINAL WHERE {in_range}"
        for row in connection.run(f"SELECT DISTINCT toYear({column}) AS year {drafted}"):
            of_year = f"toYear({column}) = {row['year']:d}"
            connection.run(f"INSERT INTO {table} SELECT * {drafted} AND {of_year}")
        counted = connection.run(f"SELECT count() AS n {drafted}")
        counts[table] = sum(row["n"] for row in counted)
    return counts


def prune(connection: Connection, settings: HistorySettings) -> None:
    """Drop the months that are past keeping. Age is in event time, so an archive is kept too."""
    for table, days in ("episodes", settings.episode_days), ("snapshots", settings.snapshot_days):
        for row in connection.run(f"SELECT toUInt32(max({TIME_COLUMNS[table]})) AS t FROM {table}"):
            oldest = time.strftime("%Y%m", time.gmtime(max(row["t"] - days * DAY_SECONDS, 0)))
            for month in _months_before(connection, table, oldest):
                connection.run(f"ALTER TABLE {table} DROP PARTITION ID %(month)s", month=month)


def _insert(
    connection: Connection, table: str, draft: str, rows: Sequence[Episode | Snapshot]
) -> None:
    by_year: dict[int, list[Row]] = defaultdict(list)  # One insert may touch only 100 months.
    for row in map(asdict, rows):
        by_year[row[TIME_COLUMNS[table]] // (365 * DAY_SECONDS)].append(row)
    for some in by_year.values():
        connection.insert(draft + table, some)


def _months_before(connection: Connection, table: str, month: str) -> list[str]:
    parts = connection.run(
        """SELECT DISTINCT partition_id FROM system.parts WHERE active
           AND database = currentDatabase() AND table = %(table)s AND partition_id < %(month)s""",
        table=table,
        month=month,
    )
    return [part["partition_id"] for part in parts]


def _await_mutations(connection: Connection, table: str) -> None:
    unfinished = """SELECT * FROM system.mutations
        WHERE database = currentDatabase() AND table = %(table)s AND NOT is_done"""
    while mutations := connection.run(unfinished, table=table):
        if cause := mutations[0].get("latest_fail_reason"):
            raise HistoryError(f"ClickHouse cannot delete from {table}: {cause}")
        time.sleep(0.1)
