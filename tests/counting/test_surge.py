import numpy as np
import pytest

from udfs.clock import MINUTE, WEEK
from udfs.compiled import for_kernels
from udfs.counting import rows
from udfs.scoring import surge, watch
from udfs.scoring.settings import ScoringSettings


def test_the_manuals_worked_example():
    row, traffic = np.zeros(2, rows.ROW)
    for record, now, before in (row, 10, 1), (traffic, 80, 1000):
        rows.reset(record, 0, 0, WEEK)
        rows.age(record, WEEK + 15 * MINUTE)
        record["voices"] = [now, *[now + before] * (rows.LANES - 1)]
    assert surge.log_likelihood_ratio(10, 80, 1, 1000) == pytest.approx(22.8, abs=0.06)
    surprise, row["normal_share"] = surge.surprise(row, traffic, 0, for_kernels(ScoringSettings()))
    assert surprise == pytest.approx(1.67, abs=0.005)
    assert watch.strength(row, traffic) == pytest.approx(34.3, abs=0.06)
