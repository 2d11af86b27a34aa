"""Questions to history. Rows are read with FINAL, as a replay leaves copies until a merge."""

import msgspec

from sinks.history.clickhouse import Connection
from sinks.history.rows import Episode, Snapshot, topic_hash

END_OF_TIME = 2**32 - 1  # The last second that a DateTime holds.
_TIMES = {"as_of", "trended_at", "left_trending_at", "last_seen_at"}


def episodes(
    connection: Connection,
    *,
    since: int = 0,
    until: int = END_OF_TIME,
    woeid: int | None = None,
    lang: str | None = None,
    topic: str | None = None,
) -> list[Episode]:
    """The episodes that overlap a range, oldest first. A topic matches under any spelling."""
    # One that is still running is written every minute.
    conditions = [
        "trended_at <= toDateTime(%(until)s)",
        "last_seen_at + 60 * isNull(left_trending_at) > toDateTime(%(since)s)",
        *_region(woeid, lang),
        *(["has(spelling_hashes, toUInt64(%(hash)s))"] if topic is not None else []),
    ]
    rows = connection.run(
        _select(Episode, "episodes", conditions, "trended_at, woeid, lang, episode_id"),
        since=_clamped(since),
        until=_clamped(until),
        woeid=woeid,
        lang=lang,
        hash=topic_hash(topic or ""),
    )
    return msgspec.convert([list(row.values()) for row in rows], list[Episode])


def snapshots(
    connection: Connection,
    *,
    since: int = 0,
    until: int = END_OF_TIME,
    woeid: int | None = None,
    lang: str | None = None,
) -> list[Snapshot]:
    """The boards at each whole minute from `since` to `until`, both included."""
    conditions = ["as_of BETWEEN toDateTime(%(since)s) AND toDateTime(%(until)s)"]
    rows = connection.run(
        _select(
            Snapshot, "snapshots", conditions + _region(woeid, lang), "as_of, woeid, lang, rank"
        ),
        since=_clamped(since),
        until=_clamped(until),
        woeid=woeid,
        lang=lang,
    )
    return msgspec.convert([list(row.values()) for row in rows], list[Snapshot])


def _region(woeid: int | None, lang: str | None) -> list[str]:
    given = {"woeid": woeid, "lang": lang}
    return [f"{column} = %({column})s" for column, value in given.items() if value is not None]


def _select(kind: type[msgspec.Struct], table: str, conditions: list[str], order: str) -> str:
    columns = (f"toUInt32({name})" if name in _TIMES else name for name in kind.__struct_fields__)
    where = " AND ".join(conditions)
    return f"SELECT {', '.join(columns)} FROM {table} FINAL WHERE {where} ORDER BY {order}"


def _clamped(second: int) -> int:
    return min(max(second, 0), END_OF_TIME)
