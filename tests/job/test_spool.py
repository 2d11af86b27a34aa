"""Whatever order posts come in, the spool has each in its tick, and before its watermark."""

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from jobs.dataflow import JobSettings
from jobs.mail import Depot
from jobs.reading.order import in_time_order
from jobs.spool import Spool
from udfs.clock import MS_PER_TICK
from udfs.posts.record import POSTS, Kind

SETTINGS = JobSettings.load()
TIMES = st.integers(1, 60).map(lambda step: step * 3000)
ROWS = st.tuples(st.just(Kind.POST), TIMES) | st.tuples(st.just(Kind.DELETE), st.none() | TIMES)


def records(rows):
    posts = [
        {"kind": int(kind), "time": time, "id": str(n), "author": str(n), "place": 1}
        for n, (kind, time) in enumerate(rows)
    ]
    return pl.DataFrame(posts, POSTS)


def spooled(frame, folder, frame_rows):
    """Each record's tick, and the most records that ever wait for a watermark."""
    spool = Spool(folder)
    span = spool.write(frame.iter_slices(2), SETTINGS, frame_rows)
    ticks, complete, most_waiting = {}, 0, 0
    for line in spool.schedule.read_bytes().splitlines():
        watermark, shard, ticket = line.split(b",")
        own = dict(Depot(folder).receive(int(shard), ticket).rows["id", "tick"].rows())
        assert min(own.values()) >= complete
        assert own.keys().isdisjoint(ticks)
        ticks |= own
        most_waiting = max(most_waiting, sum(tick >= complete for tick in ticks.values()))
        complete = max(complete, (int(watermark) + 1) // MS_PER_TICK)
    assert span == range(min(ticks.values()), max(ticks.values()) + 1)
    return ticks, most_waiting


@settings(max_examples=60, deadline=None)
@given(st.lists(ROWS, max_size=25), TIMES, st.booleans())
def test_ticks_are_those_of_the_sorted_posts(tmp_path_factory, rows, last, is_sorted):
    rows = [*rows, (Kind.POST, last)]
    frame = records(sorted(rows, key=lambda row: row[1] or 0) if is_sorted else rows)
    ordered = pl.concat(in_time_order([frame])).select("id", pl.col("time") // MS_PER_TICK)
    assert spooled(frame, tmp_path_factory.mktemp("spool"), 4)[0] == dict(ordered.rows())


def test_a_shuffled_file_does_not_pile_up_in_the_job(tmp_path_factory):
    frame = records([(Kind.POST, 5000 * n) for n in range(1, 301)])
    for order in frame, frame.reverse(), frame.sample(fraction=1, shuffle=True, seed=0):
        folder = tmp_path_factory.mktemp("spool")
        assert spooled(order, folder, 20)[1] <= 22
        tickets = (folder / "schedule").read_text().splitlines()
        assert len([*folder.iterdir()]) == len(tickets) + 1
