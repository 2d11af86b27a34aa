import pytest

from jobs.publish import showcase
from jobs.publish.courier import Courier
from jobs.publish.latest import LatestBoards
from jobs.publish.outbox import Outbox
from jobs.publish.state import Progress, pack, unpack
from jobs.stack.redis import redis_server
from sinks.history.clickhouse import HistoryError
from sinks.history.reading import snapshots
from sinks.history.rows import rows_of
from sinks.history.schema import open_history
from sinks.history.settings import HistorySettings
from sinks.redis.boards import BoardReader
from sinks.redis.settings import RedisSettings
from sinks.redis.store import Store
from tests.support.boards import LONDON, board, detail, trend
from udfs.errors import UserError
from udfs.ranking.board import Update


class Map(dict):
    """A dict under the names of Flink's `MapState`."""

    put = dict.__setitem__

    def remove(self, key):
        self.pop(key, None)


class Shard:
    """What the publisher does with one shard's boards."""

    def __init__(self, url):
        self.store = Store(settings := RedisSettings(url=url))
        self.showcase, self.reader = showcase.Showcase(settings), BoardReader(self.store)
        self.latest, self.as_of = LatestBoards(Map(), Map()), 0

    def send(self, as_of, *boards):
        for each in boards:
            self.latest.replace(each)
        self.showcase.show(Update(0, as_of, list(boards)), self.as_of, self.latest, live=False)
        self.as_of = as_of

    def times(self):
        return {region: stamp.as_of for region, stamp in self.reader.stamps().items()}


def test_an_emptied_redis_gets_quiet_regions_and_their_details_back(redis_url):
    shard = Shard(redis_url)
    shard.send(10, board(trend("fog", detail=detail("thick")), woeid=LONDON, as_of=10))
    shard.send(20, board(trend("fog"), woeid=LONDON, as_of=20))
    shard.store.client.flushall()
    shard.send(30, board("#goal", as_of=30))
    assert shard.times() == {"1/": 30, f"{LONDON}/": 20}
    assert shard.reader.detail(f"{LONDON}/", "id fog") == detail("thick")


def test_a_loss_is_noticed_even_if_a_write_came_straight_after_it(redis_url):
    shard = Shard(redis_url)
    shard.send(10, board("fog", woeid=LONDON, as_of=10))
    shard.store.client.flushall()
    showcase.BoardWriter(RedisSettings(url=redis_url)).write(Update(0, 10, []), live=False)
    shard.send(10)
    assert shard.times() == {f"{LONDON}/": 10}


def test_boards_missed_in_an_outage_are_written_after_it(tmp_path, monkeypatch):
    monkeypatch.setattr(showcase, "RETRY_SECONDS", 0)
    with redis_server(tmp_path) as server:
        shard = Shard(server.url)
        shard.send(10, board("#goal", as_of=10))
        server.kill()
        shard.send(20, board("fog", woeid=LONDON, as_of=20))
        server.start()
        shard.send(30)
        assert shard.times() == {"1/": 10, f"{LONDON}/": 20}
        assert shard.showcase.failures == 1


def test_details_go_with_their_trends():
    latest = LatestBoards(Map(), details := Map())
    assert latest.replace(board(trend("fog", detail=detail("thick")))) == set()
    assert len(details) == 1
    assert latest.replace(board()) == {"id fog"}
    assert not details


def minute(n):
    return rows_of(board(trend("fog", started_at=60), as_of=60 * n), ())


def test_history_stays_in_the_outbox_until_it_is_delivered(tmp_path):
    (blocked := tmp_path / "history").touch()
    courier = Courier(history := HistorySettings(folder=blocked))
    outbox = Outbox(entries := Map(), progress := Progress())
    outbox.add(minute(1))
    courier.take(0, outbox.load())
    outbox.add(minute(2))
    with pytest.raises(HistoryError):
        courier.deliver()
    assert (courier.delivered(0), courier.has_room(0)) == (0, False)

    blocked.unlink()
    for left in 1, 0:
        courier.deliver()
        outbox.forget_before(courier.delivered(0))
        assert len(outbox) == left
        courier.take(0, outbox.load())
    assert (entries, progress.outbox_bytes) == ({}, 0)
    with open_history(history) as tables:
        assert [line.as_of for line in snapshots(tables)] == [60, 120]


def test_a_full_outbox_gives_up_its_oldest():
    outbox = Outbox(Map(), Progress())
    for n in range(5, 10):
        outbox.add(minute(n))
    assert outbox.shed(2.5 * len(pack(minute(9)))) == 3
    assert [line.as_of for line in outbox.load().rows.snapshots] == [480, 540]


def test_state_of_another_format_is_refused():
    with pytest.raises(UserError, match="format 9"):
        unpack(b"\x09" + pack(Progress())[1:], Progress)
