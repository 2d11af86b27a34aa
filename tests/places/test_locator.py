import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.places import TWEETS, from_tweets, score
from udfs.places.locator import Geo, Locator
from udfs.places.settings import PlaceSettings
from udfs.places.tree import Places

EXTRA = [
    {
        "woeid": 11,
        "name": "Reykjavík",
        "parent": 2_000_000_676,
        "latitude": 64.14,
        "longitude": -21.9,
    },
    {"woeid": 12, "name": "The Mission", "parent": 2487956, "aliases": ["Mission District"]}
    | {"latitude": 37.76, "longitude": -122.415, "radius_km": 1},
]


def namer(**settings):
    locator, places = Locator(PlaceSettings(**settings)), Places(PlaceSettings(**settings))
    return lambda geo=None, profile=None: places.by_id[locator.place(geo, profile)].name


place = namer()


@pytest.mark.parametrize(
    ("geo", "name"),
    [
        (Geo("US", city="San Francisco"), "San Francisco"),
        (Geo("us", city="nowhereville"), "United States"),
        (Geo("Germany", city="München"), "Munich"),
        (Geo("DEU"), "Germany"),
        (Geo("IS", city="Akureyri"), "Iceland"),
        (Geo("US", city="Birmingham"), "Birmingham"),
        (Geo("US", "ME", "Portland"), "United States"),
        (Geo("US", "Oregon", "Portland"), "Portland"),
        (Geo("US", city="Paris"), "United States"),
        (Geo("US", city="Brooklyn"), "New York"),
        (Geo(city="Tokyo"), "Tokyo"),
        (Geo(lat=51.51, lon=-0.12), "London"),
        (Geo(lat=35.646, lon=139.653), "Tokyo"),  # Nearer to the centre of Kawasaki.
        (Geo("US", lat=32.55, lon=-117.05), "San Diego"),  # Nearer to the centre of Tijuana.
        (Geo(lat=44.0, lon=-103.2), "United States"),
        (Geo(lat=-16.5, lon=-179.99), "Fiji"),
        (Geo(lat=30.0, lon=-40.0), "Worldwide"),
        (Geo(lat=0, lon=0), "Worldwide"),
        (Geo("FR", lat=999, lon=2), "France"),
        (Geo("FR", woeid=44418), "London"),
        (Geo("FR", woeid=77), "France"),
    ],
)
def test_geotags(geo, name):
    assert place(geo) == name


@pytest.mark.parametrize(
    ("profile", "name"),
    [
        ("NYC", "New York"),
        ("São Paulo, Brasil", "São Paulo"),
        ("sao paulo", "São Paulo"),
        ("Austin TX", "Austin"),
        ("Sacramento, CA 95814", "Sacramento"),
        ("✨ Manchester ✨", "Manchester"),
        ("Москва", "Moscow"),
        ("東京都渋谷区", "Tokyo"),
        ("埼玉県", "Japan"),
        ("Deutschland", "Germany"),
        ("Atlanta, Georgia", "Atlanta"),
        ("Tbilisi, Georgia", "Georgia"),
        ("Paris, TX", "United States"),
        ("London, Ontario", "Canada"),
        ("Tinyville, PA", "United States"),
        ("Kansas", "United States"),
        ("Chicago / Atlanta", "United States"),
        ("Ankara & Bursa", "Turkey"),
        ("iPhone: 48.8566,2.3522", "Paris"),
        *[(vague, "Worldwide") for vague in ("Georgia", "Valencia", "Cambridge", "LA", "IN")],
        *[(joke, "Worldwide") for joke in ("Earth", "Mars", "she/her", "London / New York", "…")],
    ],
)
def test_profiles(profile, name):
    assert place(profile=profile) == name


def test_a_geotag_wins_over_the_profile_and_profiles_can_be_switched_off():
    assert place(Geo("FR"), "NYC") == "France"
    assert place(Geo(lat=0, lon=0), "NYC") == "New York"
    assert namer(use_profiles=False)(profile="NYC") == "Worldwide"


def test_with_states_a_city_stops_at_its_states_edge():
    assert place(profile="Newark, NJ") == "New York"
    assert namer(states=True)(profile="Newark, NJ") == "New Jersey"


def test_extra_places_are_found_by_name_and_position():
    place = namer(extra=EXTRA)
    assert place(profile="Reykjavik, Iceland") == "Reykjavík"
    assert place(Geo("IS", city="Kópavogur")) == "Reykjavík"
    assert place(profile="mission district") == "The Mission"
    assert place(Geo(lat=37.761, lon=-122.416)) == "The Mission"
    assert place(Geo(lat=37.80, lon=-122.41)) == "San Francisco"


@given(st.text(), st.none() | st.text(), st.none() | st.floats(), st.none() | st.floats())
def test_anything_gets_a_known_place(text, country, lat, lon):
    assert place(Geo(country, text, text, lat, lon), text)


def test_profiles_mostly_agree_with_real_geotags(data):
    found = score(from_tweets(sorted(data.glob(TWEETS["geotagged streams"]))))
    assert found.covered > 0.55
    assert found.same_country > 0.95
    assert found.same_city > 0.8
