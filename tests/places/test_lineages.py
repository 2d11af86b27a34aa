import numpy as np

from udfs.places.lineages import NOWHERE, Lineages
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places
from udfs.topics.languages import FIRST_REGION, number_of


def test_a_batch_has_the_regions_that_each_post_alone_would():
    places = Places(PlaceSettings())
    woeids = [*places.by_id, 0, 2, 2**32 - 1]
    languages = [number_of("ja") * (n % 2) for n in range(len(woeids))]
    found = Lineages(places).of(np.array(woeids, np.uint32), np.array(languages, np.uint16))
    for regions, woeid, language in zip(found.tolist(), woeids, languages, strict=True):
        expected = [*places.lineage(woeid)[::-1], *([FIRST_REGION + language] if language else [])]
        assert regions == expected + [NOWHERE] * (len(regions) - len(expected))
