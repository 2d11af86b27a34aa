"""Profiles, and the boards that are blended from them."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from serving.personal.interests import HALF_LIFE_SECONDS, affinities
from sinks.redis.profiles import Profile
from tests.support.boards import FRONTEND, LONDON, UK, board, hold, trend
from udfs.ranking.board import Activity
from udfs.topics.spelling import key_of


def put(api, user="u", **profile):
    return api.send("PUT", f"/api/v1/users/{user}/profile", profile, FRONTEND)


def learned(api, user="u"):
    return api.get(f"/api/v1/users/{user}/profile", FRONTEND)["learned_affinities"]


def blend(api, query=""):
    rows = api.get(f"/api/v1/trends?user_id=u&{query}", FRONTEND)["trends"]
    return {row["name"]: row["reason"] for row in rows}


def test_the_blend_is_60_25_15_and_reaches_past_the_top_30(api):
    liked = [trend(f"{c}{n}", category=c) for c in ("Science", "Gaming") for n in range(3)]
    followed = [f"followed{n}" for n in range(6)]
    api.publish(board(*(f"place{n}" for n in range(30)), *liked, *followed))
    put(api, topic_affinities={"Science": 0.9, "gaming": 0.4}, followed_topics=followed)
    rows = blend(api, "count=20")
    assert Counter(rows.values()) == {"place": 12, "interest": 5, "followed": 3}
    assert list(rows)[:4] == ["place0", "Science0", "place1", "followed0"]


def test_no_duplicates_and_three_of_a_category_at_most(api):
    sports = [trend(f"match{n}", category="Sports") for n in range(6)]
    api.publish(
        board(*sports, "other", woeid=UK),
        board(trend("#Final", aliases=["match0"], category="Sports")),
    )
    put(api, topic_affinities={"Sports": 1}, followed_topics=["match5", "#Match5"], geo_home=UK)
    assert blend(api) == {
        "match0": "place",
        "match1": "interest",
        "other": "place",
        "match5": "followed",
    }


def test_followed_topics_that_are_rising_or_merely_busy(api):
    now = int(time.time())
    active = [Activity(key_of(name), now, 50, 900, [9] * 5) for name in ("knitting", "fake")]
    api.publish(board("a", rising=[trend("soon")], held=[hold("fake")]), active=active)
    put(api, followed_topics=["#Knitting", "soon", "fake", "silent"])
    assert blend(api) == {"a": "place", "soon": "followed", "#Knitting": "followed"}


def test_home_is_the_default_place(api):
    api.publish(board("world"), board("tube", woeid=LONDON))
    put(api, geo_home=LONDON)
    assert (blend(api), blend(api, "woeid=1")) == ({"tube": "place"}, {"world": "place"})


def test_a_dropped_connection_costs_nobody_their_board(api):
    api.publish(board("world"), board("tube", woeid=LONDON))
    put(api, geo_home=LONDON)
    before = blend(api)
    api.service.store.client.client_kill_filter(_type="normal")
    assert blend(api) == before == {"tube": "place"}


def test_a_user_needs_the_credential_and_is_never_cached(api):
    api.publish(board("a"))
    unknown = api.client.get("/api/v1/trends?user_id=nobody", headers=FRONTEND)
    assert unknown.json == api.get("/api/v1/trends")
    assert unknown.headers["Cache-Control"] == "private, no-store"
    assert api.client.get("/api/v1/trends?user_id=nobody").status_code == 401


def test_a_profile_is_set_read_and_erased_without_a_trace(api):
    user = "a%2Fb%7D%20%C3%A9"
    stated = {
        "topic_affinities": {"Sports": 0.8},
        "followed_topics": ["#F1"],
        "followed_accounts": ["7"],
        "geo_home": LONDON,
    }
    put(api, user, followed_topics=["earlier"])
    put(api, user, **stated)
    path = f"/api/v1/users/{user}/profile"
    assert api.get(path, FRONTEND).items() >= (stated | {"user_id": "a/b} é"}).items()
    api.send("DELETE", path)
    assert api.client.get(path, headers=FRONTEND).status_code == 404
    assert api.service.store.client.keys() == []


def test_engagement_teaches_a_topic_and_its_category(api):
    api.publish(board(*"abc", trend("#Derby", category="Sports")))
    api.send("POST", "/api/v1/users/u/engagements", [{"type": "reply", "topic": "derby"}] * 2)
    assert learned(api) == {"derby": 0.36, "Sports": 0.36}
    assert blend(api)["#Derby"] == "interest"
    api.post("/api/v1/users/u/engagements", type="dismiss", category="sports")
    put(api, geo_home=UK)
    assert learned(api) == {"derby": 0.36, "Sports": 0.18}


def test_no_engagement_is_lost_to_another(api):
    def click(_):
        body = {"type": "click", "category": "News"}
        api.app.test_client().post("/api/v1/users/u/engagements", json=body, headers=FRONTEND)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(click, range(24)))
    assert learned(api)["News"] == round(1 - 0.95**24, 3)


def test_followed_accounts_pass_on_categories_but_not_topics(api):
    put(api, "fan", topic_affinities={"Sports": 1, "#Private": 1})
    put(api, "nerd", topic_affinities={"Science": 0.8})
    put(api, followed_accounts=["fan", "nerd", "unknown"])
    assert learned(api) == {"Sports": 0.25, "Science": 0.2}


def test_what_is_learned_fades_and_what_is_stated_does_not():
    profile = Profile(stated={"art": 0.6}, learned={"Art": 1, "golf": 0.8}, updated_at=0)
    assert affinities(profile, 2 * HALF_LIFE_SECONDS) == pytest.approx({"art": 0.6, "golf": 0.2})
