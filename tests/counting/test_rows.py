"""Exact rows and the table of slots, each against a plain reference."""

import math
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from udfs import slots
from udfs.clock import HOUR, MINUTE, WEEK
from udfs.counting import rows

GAPS = st.integers(0, 20) | st.integers(0, 2 * HOUR) | st.integers(0, 2 * WEEK)


@given(st.lists(GAPS, min_size=1, max_size=40))
def test_a_row_holds_what_a_list_of_its_posts_would(gaps):
    row, traffic = np.zeros(2, rows.ROW)
    ticks = list(accumulate(gaps, initial=5 * WEEK))
    rows.reset(row, 1, 0, ticks[0])
    for tick in ticks:
        rows.age(row, tick)
        rows.add(row, 0.5, 1)
    now = ticks[-1]
    faded = [sum(0.5 * math.exp((tick - now) / span) for tick in ticks) for span in rows.SPANS]
    assert list(row["voices"]) == pytest.approx(faded, rel=1e-4)
    for read, length, kept in (
        (rows.posts_in_minute, MINUTE, rows.MINUTES),
        (rows.posts_in_hour, HOUR, rows.HOURS),
    ):
        ages = [now // length - tick // length for tick in ticks]
        assert [read(row, traffic, ago) for ago in range(kept)] == [*map(ages.count, range(kept))]


@given(st.lists(st.integers(1, 20), max_size=200))
def test_slots_forget_the_longest_unused_key_first(keys):
    table, recent = slots.Slots.empty(slots.WAYS), {}
    for rank, key in enumerate(keys, 1):
        assert slots.claim(table, key, rank)[1] == recent.pop(key, slots.ABSENT)
        recent = dict([*recent.items(), (key, rank)][-slots.WAYS :])
