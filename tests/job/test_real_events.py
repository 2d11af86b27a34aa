"""Known events in real posts."""

from statistics import median

import pytest

from benchmarks.quality import known
from benchmarks.quality.product import Showing
from benchmarks.quality.real import shuffled


def test_goals_reach_the_top_ten_within_half_a_minute(data):
    lags = [known.showing(data / m).world.lag(e) for m, es in known.FOOTBALL.items() for e in es]
    assert max(lags) <= 60
    assert median(lags) <= 30


@pytest.mark.parametrize("match", known.FOOTBALL)
def test_the_same_posts_shuffled_in_time_list_nothing(data, match):
    assert not Showing([shuffled(known.records(data / match), seed=7)]).world.states


def test_likely_spam_stays_off(data):
    world = known.showing(data / known.CITY).world
    assert [world.lag(spam, top=None) for spam in known.SPAM] == [None] * len(known.SPAM)


def test_a_quiz_whose_answers_look_like_copies_is_listed_within_a_minute(data):
    (quiz,) = known.QUIZ[known.CLASICO]
    assert known.showing(data / known.CLASICO).world.lag(quiz) <= 60
