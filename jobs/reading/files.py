"""Posts from files, folders and standard input, each recognised by its content."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import NamedTemporaryFile

import polars as pl

from jobs.reading import parquet
from jobs.reading.delimited import DelimitedTable
from jobs.reading.json_files import is_json, read_json
from jobs.reading.pool import ParserPool
from jobs.reading.report import Report, printable
from jobs.reading.source import Source
from jobs.reading.tables import Table, read_table, reader_for
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.posts.batch import Parsed
from udfs.posts.post import BadRecord
from udfs.posts.settings import InputSettings
from udfs.posts.times import AmbiguousDate

STANDARD_INPUT = Path("-")

_JSON_EVIDENCE_BLOCKS = 4  # JSON is often ASCII throughout, and is then not worth reading twice.
_ARCHIVES = {
    b"PK\x03\x04": "it is a zip archive or a workbook: unpack it, or save it as CSV",
    b"\xd0\xcf\x11\xe0": "it is a workbook: save it as CSV",
}


class _NoPosts(Exception):
    """A file gave nothing to use. The message says why."""


def read_posts(
    paths: Sequence[Path],
    report: Report,
    settings: InputSettings,
    places: PlaceSettings,
    processes: int = 1,
) -> Iterator[pl.DataFrame]:
    """Frames of `POSTS`, in the order of the files. Bad records go to `report`.

    A named file with nothing to use is an error. In a folder it is passed over with a warning.
    """
    with closing(ParserPool(settings, places, processes)) as pool:
        yield from _read_files(paths, pool, report)
    if not report.posts:
        causes = "; ".join(report.warnings[:3]) or "there are only notices, or no files"
        raise UserError(printable(f"no usable post in {', '.join(map(str, paths))}: {causes}"))


def _read_files(paths: Sequence[Path], pool: ParserPool, report: Report) -> Iterator[pl.DataFrame]:
    files = [(file, file == Path(path)) for path in paths for file in _files_in(Path(path))]
    report.bytes_total = sum(file.stat().st_size for file, _ in files if file.is_file())
    for file, is_named in files:
        name = "standard input" if file == STANDARD_INPUT else str(file)
        try:
            with _rereadable(file) as path:
                yield from _read_file(Source(path, name), pool, report)
        except AmbiguousDate as ambiguity:
            raise UserError(printable(f"{name}: {ambiguity}")) from None
        except (_NoPosts, BadRecord, OSError) as cause:
            message = printable(f"no usable post in {name}: {cause}")
            if is_named:
                raise UserError(message) from None
            report.warnings.append(message)


def _files_in(path: Path) -> list[Path]:
    if path != STANDARD_INPUT and path.is_dir():
        found = (file for file in sorted(path.rglob("*")) if file.is_file())
        return [f for f in found if not any(p.startswith(".") for p in f.relative_to(path).parts)]
    if path != STANDARD_INPUT and not path.exists():
        raise UserError(printable(f"no such file or folder: {path}"))
    return [path]


@contextmanager
def _rereadable(path: Path) -> Iterator[Path]:
    """A pipe is copied to disk first, because a file is looked over before it is read."""
    if path != STANDARD_INPUT and path.is_file():
        yield path
        return
    with NamedTemporaryFile(prefix="groundswell-") as copy:
        with sys.stdin.buffer if path == STANDARD_INPUT else path.open("rb") as pipe:
            shutil.copyfileobj(pipe, copy)
        copy.flush()
        yield Path(copy.name)


def _read_file(source: Source, pool: ParserPool, report: Report) -> Iterator[pl.DataFrame]:
    start, rows, skipped, first_fault = report.bytes_read, 0, 0, ""
    try:
        for parsed in _batches(source, pool, report):
            report.add(source.name, parsed)
            report.bytes_read = start + source.position
            rows, skipped = rows + parsed.posts.height, skipped + parsed.skipped
            if parsed.rejects and not first_fault:
                first_fault = "line {}: {}".format(*parsed.rejects[0])
            if parsed.posts.height:
                yield parsed.posts.drop("line")
    except (UnicodeError, pl.exceptions.PolarsError, pl.exceptions.PanicException) as damage:
        source.damage = str(damage)
    report.bytes_read = start + source.path.stat().st_size
    if source.damage:
        first_fault = f"it is damaged or cut short: {source.damage}"
    if not rows:
        only_skips = f"none of its {skipped} records is a public post"
        raise _NoPosts(first_fault or (only_skips if skipped else "it has no records"))
    if source.damage:
        report.warnings.append(f"{source.name}: {first_fault}")


def _batches(source: Source, pool: ParserPool, report: Report) -> Iterator[Parsed]:
    parser = pool.parser
    settings, start = parser.settings, next(source.blocks())[:4]
    if source.damage and not start:
        return iter(())
    if start in _ARCHIVES:
        raise _NoPosts(_ARCHIVES[start])
    table: Table
    if start == parquet.MAGIC:
        table = parquet.ParquetTable(source.path, settings)
    else:
        encoding = settings.encoding or source.encoding(_JSON_EVIDENCE_BLOCKS)
        if not (holds_json := is_json(next(source.utf8(encoding)))):
            encoding = settings.encoding or source.encoding()
        if not (settings.encoding or encoding.lower().startswith("utf")):
            report.warnings.append(f"{source.name}: read as {encoding}; --encoding names another")
        if holds_json:
            return read_json(source, encoding, pool)
        table = DelimitedTable(source, encoding, settings)
    reader = reader_for(table, parser)
    if not reader.clock.has_time_of_day:
        report.warnings.append(f"{source.name}: its dates have no time of day, so midnight is used")
    return read_table(table, reader, parser)
