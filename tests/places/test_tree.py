import json

import pytest

from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places, own_id

SAN_FRANCISCO, UNITED_STATES = 2487956, 23424977


def test_a_city_lies_in_its_country_and_the_world():
    assert Places(PlaceSettings()).lineage(SAN_FRANCISCO) == (SAN_FRANCISCO, UNITED_STATES, 1)


def test_states_are_off_by_default_and_fit_between_city_and_country():
    assert own_id("US-CA") not in Places(PlaceSettings()).by_id
    lineage = Places(PlaceSettings(states=True)).lineage(SAN_FRANCISCO)
    assert lineage == (SAN_FRANCISCO, own_id("US-CA"), UNITED_STATES, 1)


def test_an_unknown_id_lies_in_the_world_only():
    assert Places(PlaceSettings()).lineage(7) == (1,)


def test_ids_of_our_own_never_change():
    assert (own_id("IS"), own_id("US-CA")) == (2_000_000_676, 2_001_436_410)
    for place in Places(PlaceSettings(states=True)).by_id.values():
        if place.woeid > 2_000_000_000:
            assert place.woeid == own_id(place.country_code + (place.state_code or ""))
            assert place.woeid < 2**31


def test_the_closest_city():
    assert Places(PlaceSettings()).closest(37.78, -122.40).woeid == SAN_FRANCISCO


def test_twitters_places_keep_their_ids_names_and_parents(data):
    places = Places(PlaceSettings()).by_id
    listed = json.loads((data / "places/trends_available.json").read_text())
    assert len(listed) == 467
    for entry in listed:
        place = places[entry["woeid"]]
        assert (place.name, place.parent or 0) == (entry["name"], entry["parentid"])


@pytest.mark.parametrize(
    ("extra", "cause"),
    [
        ({"woeid": SAN_FRANCISCO}, "which is San Francisco's"),
        ({"parent": 77}, "not a known place"),
        ({"latitude": 1.0}, "both a latitude and a longitude"),
        ({"time_zone": "Mars/Olympus"}, "unknown time zone"),
    ],
)
def test_a_bad_extra_place_is_refused(extra, cause):
    with pytest.raises(UserError, match=cause):
        Places(PlaceSettings(extra=[{"woeid": 5, "name": "Campus"} | extra]))
