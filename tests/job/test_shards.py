import numpy as np

from udfs.counting.settings import CountingSettings
from udfs.places.tree import WORLD
from udfs.shards import region_shard, region_shards
from udfs.topics.languages import FIRST_REGION, number_of

SHARDS = CountingSettings().shards


def test_the_two_busiest_boards_are_as_far_apart_as_can_be():
    assert region_shard(WORLD, None, SHARDS) == 0
    assert region_shard(WORLD, "en", SHARDS) == SHARDS - 1


def test_a_regions_number_and_its_board_have_one_shard():
    regions = np.array([44418, FIRST_REGION + number_of("ja"), WORLD, 44418], np.uint32)
    boards = [(44418, None), (WORLD, "ja"), (WORLD, None), (44418, None)]
    assert region_shards(regions, SHARDS).tolist() == [region_shard(*b, SHARDS) for b in boards]
