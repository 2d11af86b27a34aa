"""The extensions, one turn of the worker at a time."""

import hmac
import json
import time

import pytest

from serving.worker import notifications
from serving.worker.feeds import Feeds
from serving.worker.grounding import fault_in, first_sentences
from serving.worker.newsrooms import Newsrooms
from serving.worker.notifications import Notifications
from serving.worker.runner import Runner
from serving.worker.settings import WorkerSettings
from serving.worker.summaries import Summaries
from tests.support.boards import (
    JAPAN,
    LONDON,
    UK,
    board,
    detail,
    details_path,
    hold,
    receiver,
    trend,
)

POSTS = [
    "Vega scores to make it 2-1",
    "What a goal by Vega",
    "#NorthHarbour lead in the 89th minute",
]


@pytest.fixture
def clock(monkeypatch):
    """The wall clock, which a test can move on."""

    class Clock:
        now = int(time.time())

    monkeypatch.setattr(time, "time", lambda: Clock.now)
    return Clock


def worker(api, kind, clock, **settings):
    runner = Runner(kind(api.service, WorkerSettings(**settings)))

    def turn(after=0):
        clock.now += after
        api.catch_up()
        runner.follow_events()
        runner.work_off()
        api.catch_up()

    return turn


def pusher(api, clock, push):
    return worker(api, Notifications, clock, push_url=push.url, push_secret="key")


def follow(api, user, *topics, **profile):
    api.send("PUT", f"/api/v1/users/{user}/profile", {"followed_topics": topics, **profile})


def told(push):
    return sorted(
        (n["user_id"], request.json["trend"]["name"], n["reason"])
        for request in push.seen
        for n in request.json["notifications"]
    )


def stand(api, clock, *boards):
    """Publish boards, and again two minutes later."""
    for _ in range(2):
        for each in boards:
            each.as_of = clock.now
        api.publish(*boards)
        clock.now += 120


def test_users_are_told_once_the_job_has_let_a_breaking_trend_stand(api, clock):
    follow(api, "follower", "#derby", geo_home=LONDON)
    follow(api, "fan", topic_affinities={"Sports": 0.9}, geo_home=UK)
    follow(api, "lukewarm", topic_affinities={"Sports": 0.4}, geo_home=UK)
    follow(api, "abroad", "derby", geo_home=JAPAN)
    derby = trend("Derby", category="Sports")
    with receiver() as push:
        turn = pusher(api, clock, push)
        api.publish(board(derby, woeid=UK))
        turn(after=121)
        assert push.seen == []
        api.publish(board(derby, woeid=UK))
        turn(after=5)
    assert told(push) == [("fan", "Derby", "interest"), ("follower", "Derby", "followed")]
    request = push.seen[0]
    stamp, signature = (
        p.split("=")[1] for p in request.headers["Groundswell-Signature"].split(",")
    )
    assert signature == hmac.new(b"key", f"{stamp}.".encode() + request.body, "sha256").hexdigest()


def test_nobody_hears_of_what_is_held_suppressed_brief_or_not_breaking(api, clock):
    follow(api, "u", "held", "banned", "brief", "weekly", "real")
    api.post("/internal/trends/suppress", topic="banned")
    api.publish(board("brief", as_of=clock.now - 10))
    listed = "banned", trend("weekly", type="recurring"), "real"
    with receiver() as push:
        stand(api, clock, board(*listed, held=[hold("held")]))
        pusher(api, clock, push)()
    assert told(push) == [("u", "real", "followed")]


def test_once_a_story_and_three_a_day(api, clock):
    follow(api, "u", "a", "also a", *"bcde", geo_home=LONDON)
    with receiver() as push:
        turn = pusher(api, clock, push)
        story = trend("a", aliases=["also a"])
        stand(api, clock, board(story), board(story, woeid=UK), board("also a", woeid=LONDON))
        turn()
        assert len(told(push)) == 1
        stand(api, clock, board(*"bcd"))
        turn()
        assert len(told(push)) == 3
        clock.now += 24 * 3600
        stand(api, clock, board("e"))
        turn()
        assert len(told(push)) == 4


def test_a_large_audience_is_reached_in_pages(api, clock, monkeypatch):
    monkeypatch.setattr(notifications, "USERS_AT_ONCE", 4)
    for user in range(10):
        follow(api, user, "a")
    with receiver() as push:
        stand(api, clock, board("a"))
        pusher(api, clock, push)()
    assert sorted(len(request.json["notifications"]) for request in push.seen) == [2, 4, 4]
    assert len(set(told(push))) == 10


def test_a_newsroom_is_retried_under_one_key_until_it_answers(api, clock):
    statuses = [500, 302]
    with receiver(lambda _: (statuses.pop(0) if statuses else 204, b"")) as newsroom:
        api.post("/internal/subscriptions", url=newsroom.url, woeid=UK, changes=["rising"])
        api.publish(board("new", rising=[trend("soon")], woeid=UK), board(rising=[trend("far")]))
        turn = worker(api, Newsrooms, clock)
        for _ in range(5):
            turn(after=10)
    assert len(newsroom.seen) == 3
    assert len({request.headers["Idempotency-Key"] for request in newsroom.seen}) == 1
    sent = newsroom.seen[-1].json
    assert (sent["type"], sent["trend"]["name"]) == ("trend.rising", "soon")


def test_a_trend_that_needs_approval_is_announced_when_it_has_it(make_api, clock):
    api = make_api(moderation={"require_approval": True})
    with receiver() as newsroom:
        api.post("/internal/subscriptions", url=newsroom.url)
        api.publish(board("a"))
        (turn := worker(api, Newsrooms, clock))()
        assert newsroom.seen == []
        api.post("/internal/decisions", topic="a", action="approve")
        turn(after=5)
    assert [request.json["trend"]["name"] for request in newsroom.seen] == ["a"]


def says(text, status=200):
    return lambda _: (status, json.dumps({"choices": [{"message": {"content": text}}]}).encode())


def goal(posts=POSTS, name="Vega"):
    return trend(name, context="An extract", detail=detail(*posts))


def context(api):
    (row,) = api.get("/api/v1/trends")["trends"]
    return row["context"], row["context_source"]


def test_a_summary_is_shared_cached_and_withdrawn_with_its_posts(api, clock):
    summary = "Vega put North Harbour 2-1 ahead."
    with receiver(says(summary)) as model:
        turn = worker(api, Summaries, clock, model_url=model.url, model="m")
        api.publish(
            board(goal(), held=[hold("fake", detail=detail(*POSTS))]), board(goal(), woeid=UK)
        )
        turn()
        turn(after=590)
        assert context(api) == (summary, "model")
        assert api.get(details_path("Vega", UK))["summary_source"] == "model"
        assert len(model.seen) == 1
        turn(after=40)
        assert len(model.seen) == 2
        api.publish(board(goal([*POSTS[1:], "Vega!"])))
        turn(after=30)
        assert context(api) == ("An extract", "extract")
    system, user = model.seen[0].json["messages"]
    assert "untrusted" in system["content"]
    assert json.loads(user["content"].splitlines()[0]) == {"topic": "Vega", "posts": POSTS}


@pytest.mark.parametrize(
    "answer",
    [says("Vega scored.", 500), lambda _: (200, b"<html>"), says(None), says("Vega is a cheat.")],
)
def test_the_extract_stays_when_the_model_fails(make_api, clock, answer):
    api = make_api(moderation={"blocked_terms": ["cheat"]})
    with receiver(answer) as model:
        api.publish(board(goal()))
        (turn := worker(api, Summaries, clock, model_url=model.url, model="m"))()
        turn(after=60)
    assert (context(api), len(model.seen)) == (("An extract", "extract"), 1)


def test_calls_stay_within_the_budget(api, clock):
    with receiver(says("People saw a goal.")) as model:
        api.publish(board(*(goal(name=name) for name in "abcde")))
        worker(api, Summaries, clock, model_url=model.url, model="m", model_calls_per_hour=2)()
    assert len(model.seen) == 2


@pytest.mark.parametrize(
    ("reply", "fault"),
    [
        ("People cheer Vega's goal in the 89th minute. It is 2–1. A third sentence by Zed.", None),
        ("Vega scored. And then the", None),
        ("Vega scored against Riverside.", "no post has riverside"),
        ("Moreno scored.", "no post has moreno"),
        ("Vega made it 1-2.", "no post has 1-2"),
        ("Vega scored three goals.", "no post has three"),
        ("Vega scored, says @goal.", "no post has @goal"),
        ("Vega scored: see vega.example now.", "it has a link"),
        ("ベガが得点。", "no post has"),
        ("", "it is not one or two"),
    ],
)
def test_a_summary_may_say_only_what_the_posts_do(reply, fault):
    found = fault_in(first_sentences(reply), POSTS)
    assert found.startswith(fault) if fault else found is None


RSS = b"""<?xml version="1.0"?><rss version="2.0"><channel><title>Town Crier</title>
<item><title>Ferry strike &amp; delays</title><link>https://crier.example/1</link></item>
<item><title>Ferry strike, no link</title><link>javascript:alert(1)</link></item>
<item><title>Ferry strike of old</title><link>https://crier.example/2</link>
<pubDate>Mon, 01 Jan 2001 00:00:00 GMT</pubDate></item></channel></rss>"""
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom"><title>Forum</title><entry>
<title type="html">&lt;b&gt;Ferry&lt;/b&gt; strikes again</title>
<link href="/t/9"/></entry></feed>"""


def test_feeds_are_read_and_a_broken_one_stops_nothing(api, clock):
    pages = {"/rss": (200, RSS), "/atom": (200, ATOM), "/down": (503, b""), "/junk": (200, b"\xff")}
    api.publish(board("#FerryStrike"))
    with receiver(lambda request: pages[request.path]) as site:
        turn = worker(api, Feeds, clock, feeds=[site.url + path for path in pages])
        turn()
        turn()
    coverage = api.get(details_path("#FerryStrike"))["coverage"]
    assert {(c["source"], c["title"], c["url"]) for c in coverage} == {
        ("Town Crier", "Ferry strike & delays", "https://crier.example/1"),
        ("Forum", "Ferry strikes again", f"{site.url}/t/9"),
    }
    assert len(site.seen) == 4
