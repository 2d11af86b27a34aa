"""How surging topics become rows that a reader would want."""

import pytest

from tests.support.streams import WORDS, Stream, at, names

DAY = 86_400


def test_spellings_are_one_topic_under_the_commonest():
    stream = Stream()
    for start, spelling, accounts in (900, "#zorvathcup", 12), (905, "Zorvath Cup", 60):
        stream.surge(spelling, start, accounts)
    (trend,) = at(stream.boards(), 1100).trends
    assert (trend.name, trend.volume_1h) == ("Zorvath Cup", 72)
    assert "#zorvathcup" in trend.aliases


def test_accents_join_when_they_surge_together():
    stream = Stream()
    stream.surge("Zörvath", 900, accounts=80)
    stream.surge("Zorvath", 900, accounts=30)
    (trend,) = at(stream.boards(), 1100).trends
    assert (trend.name, trend.aliases[0], trend.volume_1h) == ("Zörvath", "Zorvath", 110)


def test_topics_of_the_same_posts_are_one_story_and_two_events_stay_two():
    stream = Stream()
    stream.surge("Zorvath with #QuillFest", 900)
    stream.surge("Blenmora", 910)
    stories = {frozenset([t.name, *t.aliases]) for t in at(stream.boards(), 1100).trends}
    assert stories == {frozenset(["Zorvath", "#QuillFest"]), frozenset(["Blenmora"])}


@pytest.mark.parametrize("starts", [(900, 930), (930, 900)])
def test_initials_join_their_name(starts):
    stream = Stream()
    for start, spelling in zip(starts, ["Zorvath Quill", "ZQ"], strict=True):
        stream.surge(spelling, start)
    (trend,) = at(stream.boards(), 1100).trends
    assert {"Zorvath Quill", "ZQ"} <= {trend.name, *trend.aliases}


def test_two_names_that_share_a_word_stay_two_and_each_has_its_own_volume():
    stream = Stream()
    stream.surge("Zorvath United", 900, accounts=60)
    stream.surge("Blenmora United", 905, accounts=50)
    volumes = {trend.name: trend.volume_1h for trend in at(stream.boards(), 1100).trends}
    assert volumes == {"Zorvath United": 60, "Blenmora United": 50}


def test_a_team_called_the_comets_is_not_science():
    stream = Stream()
    for n, post in enumerate(stream.surge("Zorvath Comets", 900)):
        post.text += " and the striker" * (n % 3 > 0)
    (trend,) = at(stream.boards(), 1100).trends
    assert (trend.name, trend.category) == ("Zorvath Comets", "Sports")


def test_a_word_that_stands_in_many_names_and_makes_none_surge_is_still_listed():
    stream = Stream()
    for n, first in enumerate(WORDS):
        stream.post(900 + n, f"so {first.title()} Eclipse is the {stream.remark()}")
    assert names(stream.boards()) == {"Eclipse"}


@pytest.mark.parametrize("starts", [(900, 930), (930, 900)])
def test_a_tag_joins_the_name_within_it_though_no_post_has_both(starts):
    stream = Stream()
    for start, spelling in zip(starts, ["David Zorvath", "#RIPZorvath"], strict=True):
        stream.surge(spelling, start)
    stream.surge("#RIPDavid", 915)
    stories = [{t.name, *t.aliases} for t in at(stream.boards(), 1100).trends]
    assert len(stories) == 2
    assert any({"David Zorvath", "#RIPZorvath"} <= story for story in stories)


def test_topics_that_outlast_their_storys_lead_still_take_one_row():
    stream = Stream(seconds=3600)
    for other in "Quillon", "Blenmora":
        stream.surge(f"Zorvath with {other}", 900, accounts=100, seconds=200)
        stream.surge(other, 1100, accounts=500, seconds=2000)
    boards = stream.boards()
    assert at(boards, 1000).trends[0].name == "Zorvath"
    assert max(len(board.trends) for board in boards) == 1


@pytest.mark.parametrize(
    ("wording", "is_listed"),
    [
        ("{} via @zorvath", False),
        ("{} (@zorvath)", False),
        ("so “@zorvath: {}”", False),
        ("@zorvath {}", False),
        ("well played @zorvath, the {}", True),
    ],
)
def test_a_handle_trends_only_if_it_is_talked_about(wording, is_listed):
    stream = Stream()
    for n in range(60):
        stream.post(900 + 2 * n, wording.format(stream.remark()))
    assert ("@zorvath" in names(stream.boards())) == is_listed


def test_a_much_reposted_post_with_five_tags_takes_one_row():
    stream = Stream()
    first = stream.post(900, "A dog is pulled from the ice #Aaro #Bexi #Culo #Dravi #Emmo")
    for n in range(100):
        stream.post(901 + n, first.text, repost_of=first.id)
    boards = stream.boards()
    assert max(len(board.trends) for board in boards) == 1
    assert not names(boards, "held")


@pytest.mark.parametrize("noise", ["omg", "hahaha", "fuck", "wooooow"])
def test_filler_never_names_a_trend(noise):
    stream = Stream()
    stream.surge(noise, 900)
    assert not names(stream.boards())


def test_context_and_top_posts_come_from_the_surge():
    stream = Stream()
    texts = {post.text for post in stream.surge("Zorvath", 900)}
    trend = next(t for board in stream.boards() for t in board.trends)
    assert trend.context in texts
    assert trend.detail.posts
    assert {post.text for post in trend.detail.posts} <= texts


def test_a_long_event_is_one_episode_that_becomes_sustained():
    stream = Stream(seconds=7 * 3600, rate=0.3)
    stream.surge("Zorvath", 1800, accounts=2000, seconds=6 * 3600)
    trends = [trend for board in stream.boards() for trend in board.trends]
    assert len({trend.id for trend in trends}) == 1
    assert (trends[0].type, trends[-1].type) == ("breaking", "sustained")


def test_a_daily_habit_is_never_news_unless_it_far_exceeds_itself():
    stream = Stream(seconds=7 * DAY, rate=1 / 60)
    for day in range(7):
        stream.surge("#Zorvath", day * DAY + 40_000, 600 if day == 6 else 30, seconds=1800)
    boards = stream.boards()
    start = boards[0].as_of
    news = {(b.as_of - start) // DAY for b in boards for t in b.trends if t.type != "recurring"}
    assert {0, 6} <= news <= {0, 1, 2, 6}
