"""Posts in time order, however they came and however many there are."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from udfs.clock import MS_PER_TICK
from udfs.posts.record import Kind

FRAME_ROWS = 200_000
MEMORY_BYTES = 128 << 20

_PIECES_IN_A_RUN = 64
_VIEW_BYTES = 128  # A row of string views, which Polars leaves out of its estimate.
_TIME = pl.col("time")
_POST_TIME = pl.when(pl.col("kind") == Kind.POST).then(_TIME)


def in_time_order(
    batches: Iterable[pl.DataFrame], frame_rows: int = FRAME_ROWS, memory_bytes: int = MEMORY_BYTES
) -> Iterator[pl.DataFrame]:
    """Frames of about `frame_rows`, each of whole ticks. Rows with equal times keep their order.

    Notices never move time: they are drawn into the span of the posts. With no posts there is
    nothing.
    """
    with TemporaryDirectory(prefix="groundswell-") as folder:
        runs = _Runs(Path(folder), memory_bytes)
        for batch in dated(batches):
            runs.add(batch)
        yield from _in_whole_ticks(runs.merged(frame_rows), frame_rows)


def dated(batches: Iterable[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """A notice with no time takes that of the post before it."""
    latest_post = 0
    for batch in batches:
        beside = batch.select(_POST_TIME.forward_fill().fill_null(latest_post)).to_series()
        latest_post = beside[-1] if len(beside) else latest_post
        yield batch.with_columns(_TIME.fill_null(beside)) if batch["time"].has_nulls() else batch


class _Runs:
    """An external merge sort: sorted runs lie on disk in pieces, and the last stays in memory."""

    def __init__(self, folder: Path, memory_bytes: int) -> None:
        self._folder, self._memory_bytes = folder, memory_bytes
        self._held: list[pl.DataFrame] = []
        self._held_bytes = 0.0
        self._pieces: list[tuple[int, Path]] = []  # The first time in each, and its file.
        self._span: list[int] = []

    def add(self, batch: pl.DataFrame) -> None:
        times = batch.select(_POST_TIME).to_series().drop_nulls()
        if len(times):
            ends = [*self._span, *times.to_frame().select(a=_TIME.min(), b=_TIME.max()).row(0)]
            self._span = [min(ends), max(ends)]
        self._held.append(batch)
        self._held_bytes += batch.estimated_size() + _VIEW_BYTES * batch.height
        if self._held_bytes > self._memory_bytes:
            self._spill()

    def merged(self, frame_rows: int) -> Iterator[pl.DataFrame]:
        if not self._span:
            return
        if self._pieces and self._held:
            self._spill()
        for frame in self._merge_pieces(frame_rows) if self._pieces else [_sorted(self._held)]:
            yield frame.with_columns(_TIME.clip(*self._span))

    def _spill(self) -> None:
        run = _sorted(self._held)
        self._held, self._held_bytes = [], 0
        for piece in run.iter_slices(run.height // _PIECES_IN_A_RUN + 1):
            path = self._folder / f"{len(self._pieces)}.arrow"
            piece.write_ipc(path, compression="lz4")
            self._pieces.append((piece["time"][0], path))

    def _merge_pieces(self, frame_rows: int) -> Iterator[pl.DataFrame]:
        """Pieces are loaded by their first times, so all rows before the next one's are here."""
        waiting: dict[int, pl.DataFrame] = {}  # By the piece's number, which keeps ties in order.
        loaded = 0
        for number, (first_time, path) in sorted(enumerate(self._pieces), key=lambda p: p[1][0]):
            if loaded > frame_rows:
                cuts = {
                    n: rows["time"].search_sorted(first_time, "left") for n, rows in waiting.items()
                }
                yield _sorted([waiting[n][: cuts[n]] for n in sorted(waiting)])
                waiting = {n: rows[cuts[n] :] for n, rows in waiting.items() if cuts[n] < len(rows)}
                loaded = 0
            waiting[number] = pl.read_ipc(path.read_bytes())
            loaded += waiting[number].height
            path.unlink()
        yield _sorted([waiting[n] for n in sorted(waiting)])


def _sorted(frames: list[pl.DataFrame]) -> pl.DataFrame:
    rows = pl.concat(frames)
    return rows if rows["time"].is_sorted() else rows.sort("time", maintain_order=True)


def _in_whole_ticks(frames: Iterable[pl.DataFrame], frame_rows: int) -> Iterator[pl.DataFrame]:
    rest = None
    for frame in frames:
        rest = frame if rest is None else pl.concat([rest, frame])
        while rest.height > frame_rows:
            tick_end = (rest["time"][frame_rows - 1] // MS_PER_TICK + 1) * MS_PER_TICK
            if (cut := rest["time"].search_sorted(tick_end, side="left")) == rest.height:
                break
            yield rest[:cut]
            rest = rest[cut:]
    if rest is not None and rest.height:
        yield rest
