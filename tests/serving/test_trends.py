"""Public boards, rising topics and details."""

import subprocess
import sys
import time

import pytest

from serving.render import render_board
from tests.support.boards import (
    JAPAN,
    LEEDS,
    LONDON,
    UK,
    board,
    detail,
    details_path,
    hold,
    names,
    trend,
)
from udfs.ranking.board import Update


def test_a_board_in_full(make_api):
    api = make_api(search_url="https://social.example/search?q={query}")
    eclipse = trend(
        "solar eclipse",
        aliases=["#Eclipse"],
        category="Science",
        context="The sky has gone dark",
        started_at=1_712_599_200,
    )
    api.publish(board(eclipse, woeid=LONDON, as_of=1_712_599_800), live=False)
    assert api.get(f"/api/v1/trends?woeid={LONDON}") == {
        "as_of": "2024-04-08T18:10:00Z",
        "location": {"name": "London", "woeid": LONDON},
        "stale": False,
        "source": "archive",
        "status": "ok",
        "trends": [
            {
                "name": "solar eclipse",
                "query": "%22solar%20eclipse%22",
                "url": "https://social.example/search?q=%22solar%20eclipse%22",
                "tweet_volume_24h": 340,
                "tweet_volume_1h": 120,
                "category": "Science",
                "context": "The sky has gone dark",
                "context_source": "extract",
                "started_trending_at": "2024-04-08T18:00:00Z",
                "trend_type": "breaking",
                "phase": "rising",
                "sparkline": [1, 2, 3, 20, 120],
                "promoted": False,
                "score": 10.0,
                "velocity_ratio": 12.5,
                "aliases": ["#Eclipse"],
                "entity": None,
                "lang": "en",
                "woeid": LONDON,
            }
        ],
    }


def test_a_replayed_board_is_rendered_as_the_api_serves_it(api):
    replayed = board(*(f"t{n}" for n in range(40)), as_of=1000)
    api.publish(replayed, live=False)
    served = api.get("/api/v1/trends")
    assert served == render_board(replayed, api.service.places, api.service.api)
    assert len(served["trends"]) == 30
    assert api.names("count=2") == ["t0", "t1"]


def test_an_empty_board_says_why(api):
    def status(woeid):
        return api.get(f"/api/v1/trends?woeid={woeid}")["status"]

    assert status(1) == "warming_up"
    api.publish(board(status="warming_up"), board(woeid=UK))
    assert [status(1), status(UK), status(JAPAN)] == ["warming_up", "quiet", "quiet"]


def test_a_live_board_ages_and_an_archive_does_not(api):
    now = int(time.time())
    old = board(trend("gone", expires_at=now - 5), "here", as_of=now - 600)
    api.publish(old)
    reply = api.get("/api/v1/trends")
    assert (names(reply), reply["stale"], reply["source"]) == (["here"], True, "live")
    api.publish(old, live=False)
    reply = api.get("/api/v1/trends")
    assert (names(reply), reply["stale"], reply["source"]) == (["gone", "here"], False, "archive")


def test_an_unchanged_board_is_as_fresh_as_its_own_shard(api):
    now = int(time.time())
    api.publish(board("a", as_of=now - 600), shard=1)
    api.publish(board("b", woeid=UK, as_of=now - 600), shard=2)
    api.writer.write(Update(1, now, []), live=True)
    api.catch_up()
    assert not api.get("/api/v1/trends")["stale"]
    assert api.get(f"/api/v1/trends?woeid={UK}")["stale"]


def test_a_quiet_city_is_filled_from_its_country_and_says_so(api):
    api.publish(
        board("#Tube", "rain", "fake", woeid=UK),
        board("tube", woeid=LONDON, held=[hold("fake")]),
        board("worldly"),
    )
    london = api.get(f"/api/v1/trends?woeid={LONDON}")
    assert [(t["name"], t["woeid"]) for t in london["trends"]] == [("tube", LONDON), ("rain", UK)]
    leeds = api.get(f"/api/v1/trends?woeid={LEEDS}")
    assert (leeds["status"], leeds["filled_from"]["name"]) == ("quiet", "United Kingdom")
    assert api.get(details_path("rain", LEEDS))["trend"]["woeid"] == UK
    assert api.names(f"woeid={JAPAN}") == []
    api.publish(board(*"abcde", woeid=LONDON))
    assert api.names(f"woeid={LONDON}") == list("abcde")


def test_a_loose_alias_does_not_make_two_stories_one(api):
    api.publish(
        board(trend("Fold", aliases=["announces", "#FoldLaunch"]), woeid=LONDON),
        board(
            trend("Budget", aliases=["announces"]),
            trend("new phone", aliases=["Fold launch"]),
            woeid=UK,
        ),
    )
    assert api.names(f"woeid={LONDON}") == ["Fold", "Budget"]


def test_the_liveliest_places(api):
    api.publish(
        board("everywhere"),
        board(trend("rain", score=5), woeid=UK),
        board(trend("banned", score=9), trend("tube", score=7), woeid=LONDON),
        board(woeid=JAPAN),
    )
    api.post("/internal/trends/suppress", topic="banned")
    assert api.get("/api/v1/trends/places")["locations"] == [
        {"name": "London", "woeid": LONDON, "top_trend": "tube"},
        {"name": "United Kingdom", "woeid": UK, "top_trend": "rain"},
    ]


def test_a_language_has_its_trends_from_the_place_and_from_its_own_board(api):
    welsh = {"lang": "cy"}
    api.publish(
        board("english", trend("eira", score=5, **welsh), held=[hold("ffug")]),
        board(trend("rygbi", score=7, **welsh), trend("#Eira", **welsh), "ffug", lang="cy"),
    )
    assert api.names("lang=cy") == api.names("lang=CY-gb") == ["rygbi", "eira"]
    assert api.names("lang=en") == ["english"]
    assert api.names() == ["english", "eira"]
    assert api.get(details_path("rygbi"))["topic"] == "rygbi"
    assert api.client.get(details_path("ffug")).status_code == 404


def test_rising_and_available(api):
    api.publish(board("listed", rising=[trend("soon"), trend("later")]))
    assert names(api.get("/api/v1/trends/rising?count=1")) == ["soon"]
    places = {place["woeid"]: place for place in api.get("/api/v1/trends/available")["locations"]}
    assert (places[1]["name"], places[LONDON]["parent"]) == ("Worldwide", UK)


def test_details(make_api):
    api = make_api(post_url="https://social.example/{author}/{id}")
    page = detail(
        "It is dark", related=["moon"], places={UK: 0.2, JAPAN: 0.7}, age_groups={"18-24": 0.5}
    )
    api.publish(board(trend("#Eclipse", aliases=["totality"], context="Dark", detail=page)))
    reply = api.get(details_path("Totality"))
    assert (reply["topic"], reply["summary"]) == ("#Eclipse", "Dark")
    assert reply["related_topics"] == ["moon"]
    assert reply["top_tweets"][0]["url"] == "https://social.example/author0/0"
    assert reply["volume_timeseries"][-1] == {
        "time": "2023-11-14T22:16:00Z",
        "count": 40,
        "expected": 1.5,
    }
    assert [place["name"] for place in reply["demographics"]["top_geos"]] == [
        "Japan",
        "United Kingdom",
    ]
    assert reply["demographics"]["top_age_groups"] == [{"age_group": "18-24", "share": 0.5}]
    api.publish(board())
    assert api.client.get(details_path("#Eclipse")).status_code == 404


def test_any_topic_works_in_a_path(api):
    topics = [
        "AC/DC",
        "/r/all",
        "a//b/",
        "#1",
        "100%",
        "%41x",
        "x/details",
        "why?",
        "地震",
        "#سلام",
        "🎉",
    ]
    api.publish(board(*topics))
    assert [api.get(details_path(topic))["topic"] for topic in topics] == topics


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("/api/v1/trends?woeid=london", 400, "woeid"),
        ("/api/v1/trends?count=0", 400, "count"),
        ("/api/v1/trends?count=101", 400, "<= 100"),
        ("/api/v1/trends?lang=english", 400, "lang"),
        ("/api/v1/trends?woeid=2", 404, "woeid 2"),
        ("/api/v1/trends/rising?woeid=2", 404, "woeid 2"),
        ("/api/v1/trends/nothing/details", 404, "not trending in Worldwide"),
        ("/1.1/trends/place.json", 400, "`id`"),
        ("/1.1/trends/closest.json?lat=nan&long=0", 400, "lat"),
        ("/nowhere", 404, "not found"),
    ],
)
def test_an_error_is_json_that_names_its_cause(api, path, status, cause):
    reply = api.client.get(path)
    assert (reply.status_code, reply.json["status"]) == (status, status)
    assert cause in reply.json["error"]
    assert "no-store" in reply.headers["Cache-Control"]


def test_a_reply_can_be_cached_and_revalidated(api):
    api.publish(board("a"))
    first = api.client.get("/api/v1/trends")
    assert first.headers["Cache-Control"] == "public, max-age=5"
    unchanged = {"If-None-Match": f"W/{first.headers['ETag']}"}
    again = api.client.get("/api/v1/trends", headers=unchanged)
    assert (again.status_code, again.data, again.headers["ETag"]) == (
        304,
        b"",
        first.headers["ETag"],
    )
    api.publish(board("b", as_of=int(time.time()) + 10))
    assert names(api.get("/api/v1/trends", unchanged)) == ["b"]


@pytest.mark.parametrize(
    ("origins", "expected"),
    [((), [None, None]), (["*"], ["*", "*"]), (["https://a.example"], ["https://a.example", None])],
)
def test_cors_is_a_setting(make_api, origins, expected):
    client = make_api(cors_origins=origins).client

    def allowed(path, origin):
        return client.get(path, headers={"Origin": origin}).access_control_allow_origin

    assert [allowed("/api/v1/trends", f"https://{x}.example") for x in "ab"] == expected
    assert allowed("/internal/review", "https://a.example") is None


def test_health_and_metrics(api):
    api.publish(board("a", "b", held=[hold("fake")], as_of=int(time.time()) - 1000))
    assert api.get("/healthz") == api.get("/readyz") == {"redis_is_up": True, "stale": True}
    lines = api.client.get("/metrics").text.splitlines()
    gauges = dict(line.split() for line in lines if not line.startswith("#"))
    assert (gauges["groundswell_world_trends"], gauges["groundswell_review_queue"]) == (
        "2.0",
        "1.0",
    )
    assert float(gauges["groundswell_board_age_seconds"]) >= 1000


def test_serving_loads_nothing_heavy():
    script = "import sys, serving.app, serving.worker.runner; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"pyflink", "spacy", "numba", "polars", "jobs"}.isdisjoint(loaded)
