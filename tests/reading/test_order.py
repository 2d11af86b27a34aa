from itertools import pairwise

import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from jobs.reading.order import in_time_order
from udfs.clock import MS_PER_TICK
from udfs.posts.record import Kind

TIMES = st.integers(1, 30).map(lambda step: step * 3000)
ROWS = st.tuples(st.just(Kind.POST), TIMES) | st.tuples(st.just(Kind.DELETE), st.none() | TIMES)


def frames_of(rows, size):
    numbered = [(int(kind), time, n) for n, (kind, time) in enumerate(rows)]
    schema = {"kind": pl.UInt8, "time": pl.Int64, "n": pl.Int64}
    return pl.DataFrame(numbered, schema, orient="row").iter_slices(size)


def reference(rows):
    """Each row's time and number, in order."""
    posts = [time for kind, time in rows if kind == Kind.POST]
    timed, beside = [], 0
    for n, (kind, time) in enumerate(rows if posts else []):
        beside = time if kind == Kind.POST else beside
        timed.append((time or beside, n))
    return [(min(max(time, min(posts)), max(posts)), n) for time, n in sorted(timed)]


@given(st.lists(ROWS, max_size=40), st.integers(1, 9), st.sampled_from([1, 1000, 10**9]))
def test_rows_come_out_in_time_order_and_whole_ticks_with_or_without_disk(rows, size, memory):
    frames = list(in_time_order(frames_of(rows, size), frame_rows=5, memory_bytes=memory))
    assert [row for frame in frames for row in frame.select("time", "n").rows()] == reference(rows)
    for earlier, later in pairwise(frames):
        assert earlier["time"][-1] // MS_PER_TICK < later["time"][0] // MS_PER_TICK


def test_notices_never_move_time():
    rows = [(Kind.DELETE, 1), (Kind.POST, 50_000), (Kind.DELETE, None), (Kind.POST, 60_000)]
    [frame] = in_time_order(frames_of([*rows, (Kind.DELETE, 9_000_000)], 2))
    assert frame["time"].to_list() == [50_000, 50_000, 50_000, 60_000, 60_000]
