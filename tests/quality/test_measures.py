import json
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.quality import nab, names, peers, rules
from benchmarks.quality.listing import Listing, Row, Tally, Target
from udfs.clock import DAY, HOUR, MINUTE


def listing_of(**states):
    listing = Listing()
    for time, shown in states.items():
        listing.show(int(time[1:]), [Row(name, name) for name in shown.split()])
    return listing


def test_lag_duplicates_and_false_trends():
    listing = listing_of(t10="noise", t130="#Rovers", t150="goal Rovers noise", t400="")
    rovers = Target(("Rovers",), onset=100, end=300, words=frozenset({"goal"}))
    tally = Tally()
    tally.find(listing, [rovers, Target(("Comets",), 100, 300), Target(("Rovers",), 400, 500)])
    tally.keep_quiet(listing, 0, 100)
    assert (tally.lags, tally.duplicates, tally.false_trends) == ([30, None, None], [1], 1)
    stays = [(row.name, start, end) for row, start, end in listing.stays(500)]
    assert stays[:2] == [("noise", 10, 130), ("#Rovers", 130, 150)]


def score_after(peer, *phases):
    """One topic's last score, after so many ticks at so many posts a tick."""
    rates = [rate for ticks, rate in phases for _ in range(ticks)]
    for tick, rate in enumerate(rates):
        score = peer.scores(tick, np.array([rate]), np.array([rate]), 100)
    return score[0]


def test_each_peer_gives_the_score_worked_by_hand():
    steady, jump = (10 * HOUR, 5 / MINUTE), (10 * MINUTE, 40 / MINUTE)
    assert score_after(peers.TwoHalfLives(1), steady, jump) == pytest.approx(2.62, abs=0.01)
    assert score_after(peers.TwoHalfLives(1), steady) == 0
    assert score_after(peers.RawCounts(1), steady, jump) == pytest.approx(200)
    assert score_after(peers.VelocityRatio(1), steady, (15, 75 / MINUTE)) == pytest.approx(7)
    assert score_after(peers.Mastodon(1), (1, 4), (DAY - 1, 0), (1, 12)) == 16
    assert score_after(peers.Mastodon(1), (1, 5), (4 * HOUR, 0)) == pytest.approx(8)
    signi_trend = peers.SigniTrend(1, posts_a_tick=100)
    assert score_after(signi_trend, (HOUR, 1), (MINUTE, 5)) == pytest.approx(0.04 / (2 / 600))


def test_the_peers_list_a_plain_surge():
    times = [*range(0, 1800, 1), *range(1500, 1560)]
    texts = ["lovely weather"] * 1800 + ["Velmont wins"] * 60
    posts = pl.DataFrame({"time": times, "text": texts}).sort("time")
    posts = posts.with_columns(pl.col("time") * 1000, kind=0, author=pl.int_range(len(posts)))
    mentions = peers.Mentions()
    list(mentions.tap([posts]))
    lags = {
        name: it.lag(Target(("Velmont",), 1500, 1800)) for name, it in mentions.listings().items()
    }
    assert lags["raw counts, own period"] == lags["velocity ratio, own period"] == 60
    assert lags["raw counts, every 10 s"] == 10
    assert lags["Mastodon, own period"] == 300
    assert None not in lags.values()


def test_the_rules_know_a_step_and_a_copy():
    assert rules.is_step(np.array([0] * 20 + [50] * 10))
    assert not rules.is_step(np.arange(30) ** 2)
    assert rules.near_identical_share(["buy it now", "Buy it NOW!", "one", "two"]) == 0.5


def plain_nab_score(alarms, windows, rows):
    def worth(position):
        return -1 if position >= 3 else 2 / (1 + math.exp(5 * position)) - 1

    best, cost = dict.fromkeys(windows, -1), 0
    for row in (row for row in alarms if row >= 0.15 * rows):
        first, last = max((w for w in windows if w[0] <= row), default=(-2, -1))
        if row <= last:
            gain = worth(-(last - row + 1) / (last - first + 1)) / worth(-1)
            best[first, last] = max(best[first, last], gain)
        else:
            cost += 0.11 * (worth((row - last) / (last - first)) if first >= 0 else -1)
    return 100 * (sum(best.values()) + cost + len(windows)) / (2 * len(windows))


@given(st.dictionaries(st.integers(0, 199), st.integers(1, 5), max_size=25))
def test_nab_scoring_matches_a_plain_reference(levels):
    windows = [(50, 59), (120, 139)]
    scores = np.array([levels.get(row, 0) for row in range(200)], dtype=float)
    detections = [(nab.Series("s", scores, 300, windows), scores)]
    expected = [plain_nab_score(np.flatnonzero(scores >= n), windows, 200) for n in range(7)]
    assert [nab.judge(detections, n).score for n in range(7)] == pytest.approx(expected, abs=1e-9)
    best = nab.judge(detections, nab.best_threshold(detections))
    assert best.score == pytest.approx(max(expected), abs=1e-9)


def test_a_perfect_detector_scores_100_on_a_folder(tmp_path):
    rows = [f"2020-01-01 00:{minute:02}:00,{int(minute == 30)}" for minute in range(60)]
    (tmp_path / "a.csv").write_text("\n".join(["timestamp,value", *rows]))
    window = ["2020-01-01 00:30:00.000000", "2020-01-01 00:39:00.000000"]
    (tmp_path / "windows.json").write_text(json.dumps({"group/a.csv": [window]}))
    [series] = nab.read_series(tmp_path)
    assert (series.period, series.windows) == (60, [(30, 39)])
    assert nab.judge([(series, series.values)], 1).score == pytest.approx(100)


def test_a_second_row_of_a_story_is_a_repeat():
    labels = names.Labels(stories=[["Rovers", "cup final"]], poor=["goal"])
    rows = [Row(name, name) for name in ("Velmont Rovers", "#CupFinal", "Goals", "@a", "rain")]
    given = [verdict for verdict, _ in names.verdicts(rows, labels)]
    assert given == ["good", "repeat", "poor", "handle", "unlabelled"]
