"""Real clients, and the OpenAPI document, against a real server."""

import json
import subprocess
import sys

import pytest
import requests
import tweepy
from mastodon import Mastodon

from jobs.stack.redis import redis_server
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from tests.support.boards import (
    LONDON,
    OPERATOR,
    UK,
    board,
    detail,
    details_path,
    hold,
    serve,
    trend,
    update,
)


@pytest.fixture(scope="module")
def url(tmp_path_factory, broker):
    folder, page = tmp_path_factory.mktemp("api"), detail("a post", places={UK: 1.0})
    trends = trend("#Eclipse", detail=page), "solar wind", trend("rain", aliases=["#Storm"])
    listing = board(*trends, "地震/é%", rising=[trend("soon")], held=[hold("fake", detail=page)])
    with redis_server(folder) as redis:
        BoardWriter(RedisSettings(url=redis.url)).write(update(listing), live=False)
        with serve(folder, redis.url, kafka__servers=broker.url, kafka__topic="clients") as server:
            yield server.url


def pointed_at(url, client):
    """tweepy has Twitter's address built in, so its session is sent to ours instead."""

    class Loopback(requests.adapters.HTTPAdapter):
        def send(self, request, **options):
            request.url = url + request.path_url
            return super().send(request, **options)

    client.session.trust_env = False
    client.session.mount("https://", Loopback())
    return client


def test_tweepy(url):
    api = pointed_at(url, tweepy.API(tweepy.OAuth2BearerHandler("any")))
    (place,) = api.get_place_trends(1, exclude="hashtags")
    assert [t["name"] for t in place["trends"]] == ["solar wind", "rain", "地震/é%"]
    assert place["locations"] == [{"name": "Worldwide", "woeid": 1}]
    (london,) = api.closest_trends(51.5, -0.12)
    assert (london["woeid"], london["parentid"], london["countryCode"]) == (LONDON, UK, "GB")
    assert london in api.available_trends()
    with pytest.raises(tweepy.NotFound, match="no place has the woeid 2"):
        api.get_place_trends(2)
    client = pointed_at(url, tweepy.Client("any"))
    reply = client.request("GET", "/2/trends/by/woeid/1", {"max_trends": 1})
    assert reply.json() == {"data": [{"trend_name": "#Eclipse", "tweet_count": 340}]}


def test_the_v1_replies_have_twitters_own_fields(url, data):
    real = json.loads((data / "places/trends_place_USTrends.json").read_text())[0]
    ours = requests.get(f"{url}/1.1/trends/place.json?id=1").json()[0]
    assert (ours.keys(), ours["trends"][0].keys()) == (real.keys(), real["trends"][0].keys())
    places = {p["woeid"]: p for p in requests.get(f"{url}/1.1/trends/available.json").json()}
    for place in json.loads((data / "places/trends_available.json").read_text()):
        assert places[place["woeid"]].keys() == place.keys()
        assert places[place["woeid"]]["parentid"] == place["parentid"]


def test_mastodon_py(url):
    client = Mastodon(api_base_url=url)
    tags = client.trending_tags()
    assert [(tag.name, int(tag.history[0].uses)) for tag in tags] == [
        ("Eclipse", 340),
        ("Storm", 340),
    ]
    assert [tag.name for tag in client.trending_tags(limit=1, offset=1)] == ["Storm"]


def test_a_path_in_any_script_reaches_the_app_whole(url):
    assert requests.get(url + details_path("地震/é%")).json()["topic"] == "地震/é%"


def test_input_past_a_limit_is_refused(url):
    def status(body):
        return requests.post(f"{url}/internal/topics/ingest", body, headers=OPERATOR).status_code

    assert status(b'{"a":' + b"[" * 100_000) == 400
    assert status(b" " * ((4 << 20) + 1)) == 413


def test_schemathesis_finds_no_error_and_no_mismatch(url, tmp_path):
    checks = "not_a_server_error,status_code_conformance,content_type_conformance"
    checks += ",response_schema_conformance,ignored_auth"
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json"]
    options = {
        "--header": f"Authorization: {OPERATOR['Authorization']}",
        "--checks": checks,
        "--phases": "examples,fuzzing",
        "--max-examples": "10",
        "--seed": "1",
        "--suppress-health-check": "all",
        "--request-timeout": "120",
    }
    command += [part for option in options.items() for part in option]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
