"""A connection to ClickHouse: a server, or the same engine embedded. Both take the same SQL."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

import msgspec
from clickhouse_driver import Client, errors
from clickhouse_driver.util.escape import escape_params
from clickhouse_driver.util.helpers import parse_url
from filelock import FileLock

from sinks.history.settings import HistorySettings
from udfs.errors import UserError

Row = dict[str, Any]


class HistoryError(UserError):
    """ClickHouse is away, or refused what it was asked."""


class Connection(Protocol):
    """For one thread. Times go in and come out as epoch seconds."""

    def run(self, sql: str, **values: object) -> list[Row]:
        """Run a statement, with each `%(name)s` standing for a quoted value."""

    def insert(self, table: str, rows: Sequence[Row]) -> None: ...


@contextmanager
def connect(settings: HistorySettings) -> Iterator[Connection]:
    """A connection on which the database exists and is the current one."""
    with _server(settings) if settings.url else _embedded(settings.folder) as connection:
        known = "SELECT name FROM system.databases WHERE name = %(name)s"
        if not connection.run(known, name=settings.database):  # A reader may not create.
            connection.run(f"CREATE DATABASE IF NOT EXISTS `{settings.database}`")
        connection.run(f"USE `{settings.database}`")
        yield connection


class _Server:
    def __init__(self, client: Client) -> None:
        self._client = client

    def run(self, sql: str, **values: object) -> list[Row]:
        rows, columns = self._client.execute(sql, values, with_column_types=True)
        return [dict(zip((name for name, _ in columns), row, strict=True)) for row in rows]

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        self._client.execute(f"INSERT INTO {table} ({', '.join(rows[0])}) VALUES", list(rows))


class _Embedded:
    def __init__(self, session: Any) -> None:
        self._session = session

    def run(self, sql: str, **values: object) -> list[Row]:
        reply = self._session.query(sql % escape_params(values, None), "JSONEachRow")
        return msgspec.json.Decoder(Row).decode_lines(reply.bytes())

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        lines = msgspec.json.Encoder().encode_lines(rows).decode()
        self._session.query(f"INSERT INTO {table} FORMAT JSONEachRow\n{lines}")


@contextmanager
def _server(settings: HistorySettings) -> Iterator[Connection]:
    assert settings.url
    address = urlsplit(settings.url).netloc.rpartition("@")[2]
    try:
        host, options = parse_url(settings.url)
        if "database" in options:
            raise ValueError("name the database in history.database, not in the URL")
    except ValueError as error:
        raise UserError(f"bad setting history.url: {error}") from None
    if settings.password:
        options["password"] = settings.password.get_secret_value()
    try:
        with Client(host, **options) as client:
            yield _Server(client)
    except (errors.Error, OSError, EOFError) as error:
        cause = str(error).partition("Stack trace:")[0].strip().replace("\n", " ")
        raise HistoryError(f"ClickHouse at {address} (history.url): {cause}") from error


@contextmanager
def _embedded(folder: Path) -> Iterator[Connection]:
    from chdb.session import Session  # Half a gigabyte of library, so only when it is wanted.

    try:
        folder.mkdir(parents=True, exist_ok=True)
        # One process at a time may hold the folder, so each holds it for as short as it can.
        with FileLock(folder / "lock"), closing(Session(str(folder / "tables"))) as session:
            session.query("SET output_format_json_quote_64bit_integers = 0")
            yield _Embedded(session)
    except (RuntimeError, OSError) as error:
        raise HistoryError(f"history in {folder}: {error}") from error
