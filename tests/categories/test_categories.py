import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.quality.categories import held_back
from udfs.categories.classifier import CATEGORIES, categorise
from udfs.categories.cues import Cues
from udfs.categories.grave import is_grave


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Two GOALS!", {"goal"}),
        ("goalless", set()),
        ("a red card", {"red_card"}),
        ("a card", {"card"}),
        ("#RedCard and #LateGoal", {"red_card", "goal"}),
        ("@goal https://example.com/goal", set()),
        ("ELECCION y elecciones", {"elección*"}),
        ("今日の地震は大きい", {"地震"}),
        ("ｇｏａｌ", {"goal"}),
    ],
)
def test_cues_are_found_however_they_are_written(text, found):
    assert Cues(["goal", "card", "red_card", "elección*", "地震"]).found_in(text) == found


def test_answers_on_held_back_posts_are_right_and_most_posts_get_one():
    pairs = [(categorise(name, texts), truth) for name, texts, truth, _ in held_back()]
    answered = [answer == truth for answer, truth in pairs if answer]
    assert sum(answered) / len(answered) > 0.93
    assert len(answered) / sum(truth != "none" for _, truth in pairs) > 0.75


def test_a_stray_or_divided_sample_has_no_category():
    chatter = [f"lovely morning number {n}" for n in range(19)]
    assert categorise("morning", [*chatter, "football, rugby, tennis and golf"]) is None
    assert categorise("it", ["the election", "the football"]) is None
    assert categorise("it", []) is None


def test_copies_of_one_post_do_not_outvote_the_rest():
    posts = ["buy bitcoin"] * 15 + [f"offside again, {n} times now" for n in range(5)]
    assert categorise("Rovers", posts) == "Sports"


@given(st.text(), st.lists(st.text() | st.sampled_from(["vote", "goal", "film"]), max_size=20))
def test_any_text_is_taken_and_order_does_not_matter(name, texts):
    assert categorise(name, texts) == categorise(name, texts[::-1]) in (None, *CATEGORIES)
    assert is_grave(texts) == is_grave(texts[::-1])


@pytest.mark.parametrize(
    ("texts", "grave"),
    [
        (["#Earthquake"], True),
        (["#PrayForVelmont"], True),
        (["Velmont", "#RIPVelmont", "so sad"], True),
        (["Velmont", "two dead after a crash"], True),
        (["Velmont", "Falleció esta mañana"], True),
        (["震度6"], True),
        (["Rovers win in sudden death"], False),
        (["this song is fire"], False),
        ([], False),
    ],
)
def test_grave_stories(texts, grave):
    assert is_grave(texts) is grave


def test_the_web_service_can_import_it_cheaply():
    code = "import sys, udfs.categories.grave; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


def test_a_word_of_the_name_is_not_heard_again_in_every_post():
    posts = [f"Velmont Comets {'playoffs' if n % 2 else 'wow'} {n}" for n in range(20)]
    assert categorise("Velmont Comets", posts) == "Sports"
    assert categorise("#Earthquake", [f"earthquake {n}" for n in range(20)]) == "News"
