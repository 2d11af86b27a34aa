import random

from jobs.kafka.bots import read_accounts
from tests.support.servers import groundswell
from tests.support.streams import Stream
from udfs.trust.rings import find_rings

RING = {f"ring{n}" for n in range(25)}


def with_pushes(crowd_for, pushes=5):
    stream, chance = Stream(seconds=6 * 3600, rate=0.2), random.Random(0)
    for push in range(pushes):
        for author in crowd_for(chance):
            second = 3600 * push + chance.uniform(0, 300)
            stream.post(second, f"#Push{push} {stream.remark()}", author=author)
    return stream


def most_of_the_ring(chance):
    return chance.sample(sorted(RING), 23)


def test_a_ring_is_written_as_a_list_that_bots_takes(tmp_path):
    found = groundswell("rings", with_pushes(most_of_the_ring).save(tmp_path / "posts")).stdout
    assert found.startswith("# 25 accounts in 5 pushes from 2026-03-02T12:00")
    (tmp_path / "bots").write_text(found)
    assert set(read_accounts([tmp_path / "bots"])) == RING


def test_fans_who_turn_up_in_a_different_crowd_each_time_are_no_ring():
    stream = with_pushes(lambda chance: [f"fan{n}" for n in chance.sample(range(300), 100)])
    assert find_rings([stream.records], 10, 3) == []


def test_twice_is_no_habit():
    assert find_rings([with_pushes(most_of_the_ring, pushes=2).records], 10, 3) == []


def test_a_stream_with_nothing_in_common_has_none():
    assert find_rings([Stream(seconds=2).records], 10, 3) == []
