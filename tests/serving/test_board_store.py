"""What the job writes to Redis."""

import pytest
from msgspec import msgpack

from sinks.redis.boards import BoardReader, BoardWriter
from sinks.redis.settings import RedisSettings
from sinks.redis.store import Store
from tests.support.boards import board, detail, hold, trend, update
from udfs.ranking.board import Activity, Board

STORY = [
    board(as_of=100, rising=[trend("a")], held=[hold("fake")]),
    board("a", "b", as_of=110, held=[hold("fake")]),
    board("b", trend("a", aliases=["#a"]), as_of=120),
    board("b", as_of=130),
]
EVENTS = [
    ("rising", "a", 100),
    ("started", "a", 110),
    ("started", "b", 110),
    ("changed", "a", 120),
    ("ended", "a", 130),
]


@pytest.fixture
def store(redis_url):
    return Store(RedisSettings(url=redis_url, timeout_seconds=30))


@pytest.fixture
def writer(redis_url):
    return BoardWriter(RedisSettings(url=redis_url, timeout_seconds=30))


def events(store):
    return [(e.change, e.name, e.at) for _, e in BoardReader(store).events("0", 100)]


def stored(store):
    return msgpack.decode(BoardReader(store).packed_boards(["1/"])["1/"], type=Board)


@pytest.mark.parametrize(
    "writes",
    [
        [[0, 1, 2, 3]],
        [[0], [1], [2], [3]],
        [[0], [1], [1], [2], [3], [3]],
        [[0, 1, 2], [0], [1], [2, 3]],
        [[0, 1], [0, 1, 2, 3], [1]],
    ],
)
def test_a_replay_after_a_crash_gives_the_same_board_and_events(store, writer, writes):
    for indices in writes:
        writer.write(update(*(STORY[i] for i in indices)), live=True)
    assert stored(store) == STORY[-1]
    assert events(store) == EVENTS
    assert writer.as_of(0) == 130


def test_an_archive_makes_no_events(store, writer):
    writer.write(update(*STORY), live=False)
    assert stored(store) == STORY[-1]
    assert events(store) == []


def test_a_detail_stays_until_it_is_replaced_or_its_trend_ends(store, writer):
    def write(as_of, *trends):
        writer.write(update(board(*trends, as_of=as_of)), live=True)
        return BoardReader(store).detail("1/", "id a")

    assert write(10, trend("a", detail=detail("one"))) == detail("one")
    assert stored(store).trends[0].detail is None
    assert write(20, "a") == detail("one")
    assert write(30, trend("a", detail=detail("two"))) == detail("two")
    assert write(10, trend("a", detail=detail("one"))) == detail("two")
    assert write(40) is None


def test_the_writer_sees_that_boards_were_lost_and_may_send_them_again(store, writer):
    writer.write(update(board("a", as_of=10)), live=True)
    store.client.flushall()
    assert writer.as_of(0) is None
    writer.write(update(board("a", as_of=20)), live=True)
    writer.write(update(board(trend("a", detail=detail("one")), as_of=20)), live=True)
    assert BoardReader(store).detail("1/", "id a") == detail("one")
    assert events(store) == [("started", "a", 20)]


def test_five_hundred_boards_in_one_update(store, writer):
    writer.write(update(*(board("a", woeid=w, as_of=10) for w in range(1, 501))), live=True)
    assert len(BoardReader(store).stamps()) == 500


def test_activity_never_goes_back_and_is_forgotten(store, writer):
    def write(as_of, key):
        active = [Activity(key, as_of, as_of, 0, [])]
        writer.write(update(board(as_of=as_of), active=active), live=True)
        return {key: topic.volume_1h for key, topic in BoardReader(store).activity(0).items()}

    big = 2**63 - 1
    assert write(300, big) == write(200, big) == {big: 300}
    assert write(1300, 7) == {7: 1300}
