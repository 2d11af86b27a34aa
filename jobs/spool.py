"""Files as a Flink source. Their posts are batched first, into a spool of parcels.

A line of the spool is a watermark, a shard and a parcel. Flink reads it no faster than the
job can work, so a long replay holds no more in memory than a short one.

Most files are nearly in time order. So posts are spooled as they come, and the watermarks are
filled in afterwards. Only if those would leave too much waiting in the job is the spool sorted.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import BinaryIO, NamedTuple

import polars as pl
import pybase64
from pyflink.datastream import DataStream, StreamExecutionEnvironment
from pyflink.table import Schema, StreamTableEnvironment, TableDescriptor

from jobs.dataflow import JobSettings
from jobs.operators import addressed_type, shard_keys
from jobs.reading.order import FRAME_ROWS, dated, in_time_order
from jobs.tables import in_one_subtask
from udfs.clock import MS_PER_TICK
from udfs.intake import OWN_TICK, keyed, to_accounts
from udfs.parcels import Parcel
from udfs.posts.record import Kind

_MOST_FRAMES_WAITING = 3
_WATERMARK, _SHARD, _DIGITS = b"%015d", b"%03d", "0123456789"
# `SUBSTRING` of a whole line would first count its characters, and slowly.
_HEAD = "CAST(CAST(CAST(line AS BYTES) AS BINARY(18)) AS STRING)"
_PARCEL = f"TRIM(LEADING '{_DIGITS}' FROM line)"  # Its first byte, the cargo, is never a digit.


class _Frame(NamedTuple):
    first: int  # Its ticks.
    last: int
    posts: range  # The ticks of all the posts so far.
    mark: int  # Where its last line starts.


def write_spool(
    batches: Iterable[pl.DataFrame], path: Path, settings: JobSettings, frame_rows: int = FRAME_ROWS
) -> range:
    """`batches` are `POSTS` in any order. Returns the ticks that they span."""
    shards, frames = settings.counting.shards, _gathered(dated(batches), frame_rows)
    written = _write(((keyed(rows, settings.trust), last) for rows, last in frames), path, shards)
    if not _is_nearly_in_order(written):
        ordered = in_time_order(_read_back(path.rename(path.with_suffix(".unsorted"))), frame_rows)
        written = _write(((rows, False) for rows in ordered), path, shards)
    return written[-1].posts if written else range(0)


def _gathered(batches: Iterable[pl.DataFrame], rows: int) -> Iterator[tuple[pl.DataFrame, bool]]:
    """Frames of about `rows`, and whether each is the last."""
    held: list[pl.DataFrame] = []
    size = 0
    for batch in batches:
        if size >= rows and len(batch):
            frame = pl.concat(held)
            cut = _where_to_cut(frame["time"] // MS_PER_TICK)
            yield frame[:cut], False
            held, size = [frame[cut:]], size - cut
        held.append(batch)
        size += len(batch)
    if size:
        yield pl.concat(held), True


def _where_to_cut(ticks: pl.Series) -> int:
    """Before the last tick, which may go on, unless that is most of the frame."""
    start = (ticks >= ticks[-1]).arg_max() or 0
    return start if 2 * start > len(ticks) else len(ticks)


def _write(frames: Iterable[tuple[pl.DataFrame, bool]], path: Path, shards: int) -> list[_Frame]:
    written: list[_Frame] = []
    posts = range(0)
    with path.open("wb") as spool:
        for rows, is_last in frames:
            posts = _widened(posts, rows)
            # Notices never move time.
            ticks = OWN_TICK.clip(posts.start, posts.stop - 1 if is_last else None)
            rows = rows.with_columns(ticks)
            for parcel in to_accounts(rows, shards):
                mark = spool.tell()
                line = _WATERMARK % 0, _SHARD % parcel.shard, pybase64.b64encode(parcel.pack())
                spool.writelines([*line, b"\n"])
            written.append(_Frame(*_ends(rows["tick"]), posts, mark))
        _fill_in_watermarks(spool, written)
    return written


def _widened(ticks: range, rows: pl.DataFrame) -> range:
    own = rows.select(OWN_TICK.filter(pl.col("kind") == Kind.POST)).to_series()
    ends = [*(_ends(own) if len(own) else ()), *ticks[:1], *ticks[-1:]]
    return range(min(ends), max(ends) + 1) if ends else ticks


def _ends(ticks: pl.Series) -> tuple[int, int]:
    return int(ticks.to_numpy().min()), int(ticks.to_numpy().max())


def _still_to_come(frames: list[_Frame]) -> list[int]:
    """For each frame, the earliest tick in it or after it."""
    return [*accumulate((frame.first for frame in reversed(frames)), min)][::-1]


def _fill_in_watermarks(spool: BinaryIO, frames: list[_Frame]) -> None:
    for frame, next_tick in zip(frames, _still_to_come(frames)[1:], strict=False):
        spool.seek(frame.mark)
        spool.write(_WATERMARK % max(next_tick * MS_PER_TICK - 1, 0))


def _is_nearly_in_order(frames: list[_Frame]) -> bool:
    """And with each notice where it would be had the span of the posts been known all along."""
    span = frames[-1].posts if frames else range(0)
    overtaken = zip(frames, _still_to_come(frames)[_MOST_FRAMES_WAITING:], strict=False)
    return all(frame.last <= later for frame, later in overtaken) and all(
        frame.posts.start == span.start and frame.last in span for frame in frames
    )


def _read_back(path: Path) -> Iterator[pl.DataFrame]:
    with path.open("rb", buffering=1 << 20) as spool:
        for line in spool:
            yield Parcel.unpack(0, pybase64.b64decode(line.lstrip(_DIGITS.encode()))).rows
    path.unlink()


def read_spool(env: StreamExecutionEnvironment, path: Path, shards: int) -> DataStream:
    """A stream of addressed parcels."""
    with in_one_subtask(env) as tables:
        return _parcels(tables, path, shards)


def _parcels(tables: StreamTableEnvironment, path: Path, shards: int) -> DataStream:
    schema = (
        Schema.new_builder()
        .column("line", "STRING")
        .column_by_expression("complete", f"TO_TIMESTAMP_LTZ(CAST(LEFT({_HEAD}, 15) AS BIGINT), 3)")
        .watermark("complete", "complete")
    )
    spool = TableDescriptor.for_connector("filesystem").format("raw").schema(schema.build())
    tables.create_temporary_table("spool", spool.option("path", path.as_uri()).build())
    parcels = tables.sql_query(f"""
        SELECT ARRAY{shard_keys(shards)}[CAST(RIGHT({_HEAD}, 3) AS INT) + 1] AS f0,
               CAST(FROM_BASE64({_PARCEL}) AS BYTES) AS f1
        FROM spool""")
    return tables.to_append_stream(parcels, addressed_type())
