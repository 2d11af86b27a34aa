"""What trends, where, and what does not."""

from jobs.dataflow import JobSettings
from tests.support.streams import LONDON, NOON, UK, USA, WORLD, Stream, at, names


def test_a_surge_is_listed_within_half_a_minute_and_leaves_when_it_is_over():
    stream = Stream(seconds=3000)
    stream.surge("Zorvath", 900)
    boards = stream.boards()
    assert names(boards) == {"Zorvath"}
    assert names([at(boards, 930)]) == {"Zorvath"}
    assert (at(boards, 3000).trends, at(boards, 3000).status) == ([], "quiet")
    assert len({trend.id for board in boards for trend in board.trends}) == 1


def test_volumes_count_the_posts_from_before_it_was_noticed():
    stream = Stream()
    stream.surge("Zorvath", 900, accounts=60)
    (trend,) = at(stream.boards(), 1100).trends
    assert (trend.volume_1h, trend.volume_24h, trend.sparkline) == (60, 60, [0, 0, 0, 0, 60])


def test_nothing_trends_while_the_board_warms_up():
    stream = Stream(seconds=600, rate=1)
    stream.surge("Zorvath", 0, seconds=60)
    boards = stream.boards()
    assert (at(boards, 60).status, at(boards, 300).status) == ("warming_up", "quiet")
    assert not names(boards)


def test_a_steady_popular_topic_never_trends():
    stream = Stream(seconds=3600)
    stream.surge("#Zorvath", 0, accounts=3600, seconds=3600)
    assert not names(stream.boards())


def test_a_rise_in_all_traffic_lists_nothing():
    stream = Stream()
    for n in range(6000):
        stream.post(900 + n / 20, stream.remark())
    assert not names(stream.boards())


def test_a_topic_that_is_small_in_every_city_trends_in_the_country():
    tree = JobSettings.load().tree
    cities = [woeid for woeid in tree.by_id if tree.lineage(woeid)[1:2] == (USA,)][:30]
    stream = Stream(rate=4, places=cities)
    for n, city in enumerate(cities):
        stream.surge("Zorvath", 1200 + n, accounts=2, seconds=60, place=city)
    assert {board.woeid for board in stream.boards(None) if board.trends} == {USA, WORLD}


def test_a_local_surge_stays_off_other_places_boards():
    stream = Stream(places=(LONDON, USA))
    stream.surge("Zorvath", 900, place=LONDON)
    assert {board.woeid for board in stream.boards(None) if board.trends} == {LONDON, UK, WORLD}


def test_one_account_posting_5000_times_moves_nothing():
    stream = Stream()
    stream.surge("#Zorvath", 900, accounts=5000, seconds=300, author="loud")
    boards = stream.boards()
    assert not names(boards) | names(boards, "rising") | names(boards, "held")


def test_a_post_that_is_delivered_twice_counts_once():
    stream = Stream()
    stream.surge("Zorvath", 900)
    once = stream.boards()
    stream.posts *= 2
    assert stream.boards() == once


def test_a_small_language_has_a_board_of_its_own():
    stream = Stream(rate=20)
    for n in range(180):
        stream.post(10 * n, stream.remark(), lang="cy")
    stream.surge("Zorvath", 1200, accounts=30, lang="cy")
    assert names(stream.boards(lang="cy")) == {"Zorvath"}


def test_one_post_a_minute_is_enough():
    stream = Stream(seconds=86_400, rate=1 / 60)
    posts = stream.surge("Zorvath", 60_000, accounts=20, seconds=1800)
    first = next(board for board in stream.boards() if board.trends)
    assert names([first]) == {"Zorvath"}
    assert NOON + 60_000 < first.as_of <= posts[14].time / 1000
