"""The auction for the promoted row, and outside corroboration."""

import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.boards import (
    FRONTEND,
    JAPAN,
    LONDON,
    OPERATOR,
    UK,
    board,
    details_path,
    hold,
    names,
    trend,
)

PROMOTED = "/api/v1/trends?promoted=true"


def bid(api, advertiser, max_price=5000, budget=10**9, **target):
    fields = {"name": f"#{advertiser}Ad", "url": "https://shop.example/"} | target
    record = api.post(
        "/internal/bids", advertiser=advertiser, max_price=max_price, budget=budget, **fields
    )
    api.catch_up()
    return record["id"]


def spent(api):
    return {b["advertiser"]: b["spent"] for b in api.get("/internal/bids", OPERATOR) if b["spent"]}


def test_the_highest_bid_on_a_trending_topic_wins_at_the_second_price(api):
    api.publish(board("first", trend("#Derby", category="Sports")))
    organic = api.client.get("/api/v1/trends")
    winner = bid(api, "A", 9000, topic="derby")
    bid(api, "A", 8000, topic="first")
    bid(api, "B", 4000, category="Sports")
    bid(api, "C", 99_000, topic="not trending")
    reply = api.client.get(PROMOTED, headers=FRONTEND)
    paid, *rest = reply.json["trends"]
    assert (paid["name"], paid["promoted"], paid["promoted_by"]) == ("#AAd", True, "A")
    assert rest == organic.json["trends"]
    assert spent(api) == {"A": 4000}
    assert "no-store" in reply.headers["Cache-Control"]
    assert api.client.get("/api/v1/trends").data == organic.data
    assert api.client.get(PROMOTED).status_code == 401
    assert api.send("DELETE", f"/internal/bids/{winner}")["spent"] == 4000


def test_a_withdrawn_bid_stops_at_once(api):
    api.publish(board("a"))
    api.send("DELETE", f"/internal/bids/{bid(api, 'A', topic='a')}")
    assert names(api.get(PROMOTED, FRONTEND)) == ["a"]


def test_a_bid_covers_its_region_and_those_within(api):
    api.publish(*(board("a", woeid=woeid) for woeid in (1, LONDON, JAPAN)))
    bid(api, "A", topic="a", woeid=UK)
    shown = [names(api.get(f"{PROMOTED}&woeid={w}", FRONTEND)) for w in (LONDON, JAPAN, 1)]
    assert shown == [["#AAd", "a"], ["a"], ["a"]]


def test_no_overspend_under_concurrent_requests(api):
    api.publish(board("a"))
    bid(api, "A", budget=10_500, topic="a")

    def rows(_):
        return len(api.app.test_client().get(PROMOTED, headers=FRONTEND).json["trends"])

    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(rows, range(80))).count(2) == 10
    assert spent(api) == {"A": 10_000}


@pytest.mark.parametrize(
    "grave",
    [
        trend("#Earthquake"),
        trend("地震"),
        trend("Halden", context="Two killed as a ferry sinks off Halden"),
    ],
)
def test_nothing_is_promoted_beside_a_disaster_or_a_death(api, grave):
    api.publish(board("cake", grave))
    bid(api, "A", topic="cake")
    assert names(api.get(PROMOTED, FRONTEND)) == ["cake", grave.name]
    assert spent(api) == {}


def test_nothing_rides_on_a_held_or_suppressed_topic(api):
    api.publish(board("banned", "plain", held=[hold("fake")]))
    api.post("/internal/trends/suppress", topic="banned")
    bid(api, "A", topic="banned")
    bid(api, "B", topic="fake")
    bid(api, "C", topic="plain", text="Also try banned")
    assert names(api.get(PROMOTED, FRONTEND)) == ["plain"]


def test_an_outside_signal_informs_but_lists_nothing(api):
    api.publish(board("#SolarEclipse", held=[hold("#BridgeClosed")]))
    headlines = ["Solar eclipse crosses the city", "Old bridge closed today", "Solar panels sell"]
    signals = [{"title": t, "url": "https://news.example/", "source": "News"} for t in headlines]
    last_week = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() - 7 * 86400))
    old = signals[0] | {"title": "A solar eclipse is due", "published_at": last_week}
    api.send("POST", "/internal/signals", [*signals, *signals, old])
    api.catch_up()
    assert [c["title"] for c in api.get(details_path("#SolarEclipse"))["coverage"]] == headlines[:1]
    (item,) = api.get("/internal/review", OPERATOR)["items"]
    assert item["evidence"][-1] == "In its favour: it is also reported by News."
    assert api.names() == ["#SolarEclipse"]
