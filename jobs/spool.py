"""Files made ready to be a Flink source: their posts, batched, and a schedule of the batches.

Most files are nearly in time order. So posts are spooled as they come, and the watermarks are
worked out afterwards. Only if those would leave too much waiting in the job is the spool sorted.
"""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import polars as pl

from jobs.dataflow import JobSettings
from jobs.mail import Depot
from jobs.reading.order import FRAME_ROWS, dated, in_time_order
from udfs.clock import MS_PER_TICK
from udfs.intake import OWN_TICK, keyed, to_accounts
from udfs.posts.record import Kind

_MOST_FRAMES_WAITING = 3


class Ticket(NamedTuple):
    """A parcel in the depot."""

    shard: int
    name: bytes


class _Frame(NamedTuple):
    first: int  # Its ticks.
    last: int
    posts: range  # The ticks of all the posts so far.
    tickets: list[Ticket]


class Spool:
    """A line of the schedule is a watermark, a shard, and the name of a parcel in the depot."""

    def __init__(self, folder: Path) -> None:
        self._depot, self.schedule = Depot(folder), folder / "schedule"
        self.schedule.touch()  # The job is planned while the spool is written.

    def write(
        self, batches: Iterable[pl.DataFrame], settings: JobSettings, frame_rows: int = FRAME_ROWS
    ) -> range:
        """`batches` are `POSTS` in any order. Returns the ticks that they span."""
        shards, gathered = settings.counting.shards, _gathered(dated(batches), frame_rows)
        frames = self._fill(((keyed(r, settings.trust), last) for r, last in gathered), shards)
        if not _is_nearly_in_order(frames):
            back = (self._withdraw(ticket) for frame in frames for ticket in frame.tickets)
            frames = self._fill(((r, False) for r in in_time_order(back, frame_rows)), shards)
        self.schedule.write_text("".join(_schedule(frames)))
        return frames[-1].posts if frames else range(0)

    def _withdraw(self, ticket: Ticket) -> pl.DataFrame:
        parcel = self._depot.receive(*ticket)
        self._depot.release(ticket.shard)
        return parcel.rows

    def _fill(self, frames: Iterable[tuple[pl.DataFrame, bool]], shards: int) -> list[_Frame]:
        written: list[_Frame] = []
        posts = range(0)
        for rows, is_last in frames:
            posts = _widened(posts, rows)
            # Notices never move time.
            ticks = OWN_TICK.clip(posts.start, posts.stop - 1 if is_last else None)
            rows = rows.with_columns(ticks)
            tickets = [Ticket(p.shard, self._depot.deposit(p)) for p in to_accounts(rows, shards)]
            written.append(_Frame(*_ends(rows["tick"]), posts, tickets))
        return written


def _schedule(frames: list[_Frame]) -> Iterator[str]:
    for frame, next_tick in zip(frames, [*_still_to_come(frames)[1:], 0], strict=False):
        for ticket in frame.tickets:
            complete = max(next_tick * MS_PER_TICK - 1, 0) if ticket is frame.tickets[-1] else 0
            yield f"{complete},{ticket.shard},{ticket.name.decode()}\n"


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


def _widened(ticks: range, rows: pl.DataFrame) -> range:
    own = rows.select(OWN_TICK.filter(pl.col("kind") == Kind.POST)).to_series()
    ends = [*(_ends(own) if len(own) else ()), *ticks[:1], *ticks[-1:]]
    return range(min(ends), max(ends) + 1) if ends else ticks


def _ends(ticks: pl.Series) -> tuple[int, int]:
    return int(ticks.to_numpy().min()), int(ticks.to_numpy().max())


def _still_to_come(frames: list[_Frame]) -> list[int]:
    """For each frame, the earliest tick in it or after it."""
    return [*accumulate((frame.first for frame in reversed(frames)), min)][::-1]


def _is_nearly_in_order(frames: list[_Frame]) -> bool:
    """And with each notice where it would be had the span of the posts been known all along."""
    span = frames[-1].posts if frames else range(0)
    overtaken = zip(frames, _still_to_come(frames)[_MOST_FRAMES_WAITING:], strict=False)
    return all(frame.last <= later for frame, later in overtaken) and all(
        frame.posts.start == span.start and frame.last in span for frame in frames
    )
