"""Suppression, blocklists, the queue, and the log of decisions."""

import json
import re
import time

import pytest

from serving.app import ROUTES
from serving.moderation.clearances import Messenger
from sinks.decisions import read_decisions
from tests.support.boards import (
    FRONTEND,
    LEEDS,
    MODERATOR,
    OPERATOR,
    UK,
    board,
    detail,
    details_path,
    eventually,
    hold,
    names,
    trend,
)
from udfs.errors import UserError
from udfs.ranking.board import Activity
from udfs.topics.spelling import key_of

SUPPRESS, DECISIONS = "/internal/trends/suppress", "/internal/decisions"
HOUR = 3600


def queue(api):
    return api.get("/internal/review", MODERATOR)["items"]


def test_a_suppressed_topic_is_on_no_route(api):
    page = detail("Get ScamCoin now", "An honest post", related=["scam coins", "weather"])
    trends = [
        trend("#ScamCoin"),
        trend("#Markets", context="$SCAMCOIN soars", detail=page),
        trend("#Airdrop", aliases=["Scam Coin"]),
        trend("#Next"),
    ]
    api.publish(
        board(*trends, rising=[trend("scamcoin launch")]),
        board(*trends, woeid=UK),
        board(trend("#scamcoin", lang="cy"), lang="cy"),
        active=[Activity(key_of("scamcoin"), int(time.time()), 1, 1, [1])],
    )
    api.send("PUT", "/api/v1/users/u/profile", {"followed_topics": ["ScamCoin"]})
    api.post(
        "/internal/signals", title="Markets fear ScamCoin", url="https://n.example", source="N"
    )
    api.catch_up()
    paths = [
        "/api/v1/trends",
        "/api/v1/trends?lang=cy",
        "/api/v1/trends?user_id=u",
        f"/api/v1/trends?woeid={LEEDS}",
        "/api/v1/trends/rising",
        "/api/v1/trends/places",
        "/api/v1/trends/tags",
        "/1.1/trends/place.json?id=1",
        "/2/trends/by/woeid/1",
        details_path("#Markets"),
    ]

    def showing():
        return [path for path in paths if "scam" in json.dumps(api.get(path, FRONTEND)).lower()]

    assert showing() == paths
    api.post(SUPPRESS, topic="#ScamCoin", reason="coordinated_inauthentic", duration_hours=24)
    assert showing() == []
    assert api.names("count=2") == ["#Markets", "#Next"]
    assert api.client.get(details_path("#ScamCoin")).status_code == 404
    assert api.get(details_path("#Markets"))["top_tweets"][0]["text"] == "An honest post"
    api.send("DELETE", f"{SUPPRESS}/scam%20coins")
    assert showing() == paths


def test_suppressions_are_listed_and_lapse(api):
    api.publish(board("brief", "long"))
    api.post(SUPPRESS, topic="brief", duration_hours=0.1 / HOUR)
    api.post(SUPPRESS, topic="long")
    assert eventually(lambda: api.catch_up() or api.names()) == ["brief"]
    assert [ban["topic"] for ban in api.get(SUPPRESS, OPERATOR)["decisions"]] == ["long"]


def test_blocklists_work_before_a_topic_appears(make_api):
    api = make_api(moderation={"blocked_terms": ["slur"], "blocked_patterns": [r"\d{3}-\d{4}"]})
    pattern = api.post("/internal/blocklist", pattern=r"free\w+coin")
    api.post("/internal/blocklist", term="rug pull")
    api.publish(board("#Slurs", "call 555-0100", "#FreeDogeCoin", "#RugPull", "fine"))
    assert api.names() == ["fine"]
    api.send("DELETE", f"{DECISIONS}/{pattern['id']}")
    assert api.names() == ["#FreeDogeCoin", "fine"]


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        (SUPPRESS, b"{", "truncated"),
        (SUPPRESS, b'{"topic": "\xff"}', "bad body"),
        (SUPPRESS, b'{"topic": " "}', "topic"),
        (SUPPRESS, b'{"topic": "a", "duration_hours": -1}', "duration_hours"),
        (SUPPRESS, b'{"topic": "a", "hours": 1}', "unknown field `hours`"),
        ("/internal/blocklist", b'{"pattern": "("}', "not a regular expression"),
        ("/internal/blocklist", b'{"pattern": "a|"}', "could block everything"),
        ("/internal/blocklist", b"{}", "a term or a pattern"),
    ],
)
def test_a_bad_decision_is_refused(api, path, body, cause):
    reply = api.client.post(path, data=body, headers=OPERATOR)
    assert reply.status_code == 400
    assert cause in reply.json["error"]


def test_a_hold_is_one_case_with_its_evidence(api):
    page = detail("Buy it now")
    api.publish(
        board(trend("real", detail=detail(related=["#Fake"])), held=[hold("#Fake", detail=page)]),
        board(woeid=UK, held=[hold("fake", volume_1h=5)]),
    )
    (item,) = queue(api)
    assert (item["topic"], item["standing"], item["suspicion"]) == ("#Fake", "held", 0.93)
    assert [place["woeid"] for place in item["locations"]] == [1, UK]
    assert item["evidence"] == ["90% of the posts share one text."]
    assert item["sample_posts"][0]["text"] == "Buy it now"
    assert api.client.get(details_path("#Fake")).status_code == 404
    assert api.get(details_path("real"))["related_topics"] == []


def test_a_cleared_hold_is_listed_at_once_and_the_job_is_told_when_kafka_is_back(make_api):
    sent, failures = [], [UserError("down")]

    def intake(lines):
        if failures:
            raise failures.pop()
        sent.extend(map(json.loads, lines))

    api = make_api(intake=intake)
    holds = [hold("quake", score=5), hold("rider", aliases=["quake"])]
    api.publish(board(trend("big", score=9), trend("small", score=1), held=holds))
    cleared = api.post(DECISIONS, topic="Quake", action="clear")
    assert api.names() == ["big", "quake", "small"]
    assert [item["topic"] for item in queue(api)] == ["rider"]
    assert api.client.delete(f"{DECISIONS}/{cleared['id']}", headers=OPERATOR).status_code == 409
    api.service.start()
    eventually(lambda: sent)
    api.service.stop()
    assert (sent[0]["type"], sent[0]["topic"]) == ("clear", "quake")


def test_a_clearance_outlives_the_process_that_took_it_and_is_told_once(make_api):
    first = make_api(intake=lambda lines: pytest.fail("it was never started"))
    first.publish(board(held=[hold("quake")]))
    first.post(DECISIONS, topic="quake", action="clear")
    sent = []
    for _ in range(2):
        service = make_api(intake=sent.extend).service
        Messenger(service.mirror.ledger, service.store, service.intake).tell_job()
        assert [json.loads(notice)["topic"] for notice in sent] == ["quake"]


def test_spam_is_blocked_and_logged_with_who_why_and_the_evidence(api, tmp_path):
    api.publish(board(held=[hold("#Fake")]))
    api.send("POST", DECISIONS, {"topic": "#Fake", "action": "spam", "reason": "ring"}, MODERATOR)
    api.publish(board("fakes", as_of=int(time.time()) + 10))
    assert (api.names(), queue(api)) == ([], [])
    (logged,) = read_decisions(tmp_path / "decisions.jsonl")
    assert (logged.version, logged.moderator, logged.reason) == (1, "m1", "ring")
    assert logged.signals == {"copied_text": 0.9}
    assert logged.until - logged.at == pytest.approx(30 * 24 * HOUR)
    assert api.get(DECISIONS, MODERATOR)["decisions"][0]["id"] == logged.id


def test_approval_can_be_required_for_every_trend(make_api):
    api = make_api(moderation={"require_approval": True})
    page = detail(related=["b", "soon"])
    api.publish(board(trend("a", detail=page), "b", rising=[trend("soon")], held=[hold("c")]))
    assert api.names() == names(api.get("/api/v1/trends/rising")) == []
    assert {item["topic"]: item["standing"] for item in queue(api)} == {
        "a": "unapproved",
        "b": "unapproved",
        "c": "held",
    }
    for topic in "ac":
        api.post(DECISIONS, topic=topic, action="approve")
    assert api.names() == ["a"]
    assert api.get(details_path("a"))["related_topics"] == []


@pytest.mark.parametrize(
    ("hours_ago", "cleared", "blocked"),
    [([5, 3, 0], False, True), ([5, 0.5, 0], False, False), ([5, 3, 0], True, False)],
)
def test_a_topic_held_again_and_again_is_blocked(api, hours_ago, cleared, blocked):
    now = int(time.time())
    for start in (now - int(hours * HOUR) for hours in hours_ago):
        again = [hold("#Again", started_at=start)]
        api.publish(board(held=again, as_of=start), board(held=again, as_of=start, woeid=UK))
    if cleared:
        api.post(DECISIONS, topic="again", action="clear")
    api.service.mirror.block_repeats()
    api.publish(board("again", as_of=now + 10))
    assert api.names() == ([] if blocked else ["again"])
    if blocked:
        api.send("DELETE", f"{SUPPRESS}/again")
        api.service.mirror.block_repeats()
        assert api.names() == ["again"]


def test_a_lost_redis_brings_no_suppressed_topic_back(make_api):
    first, other_machine = make_api(), make_api(log="other.jsonl")
    first.post(SUPPRESS, topic="bad")
    first.publish(board("bad", "good"))
    other_machine.catch_up()
    assert other_machine.names() == ["good"]
    other_machine.catch_up()

    first.service.store.client.flushall()
    restarted = make_api(log="other.jsonl")
    restarted.publish(board("bad", "good"))
    assert restarted.names() == make_api(log="new-machine.jsonl").names() == ["good"]


def test_a_torn_line_loses_no_other_decision(make_api, tmp_path):
    make_api().post(SUPPRESS, topic="one")
    with (log := tmp_path / "decisions.jsonl").open("ab") as file:
        file.write(b'{"version":1,"id":"cut sh')
    make_api().post(SUPPRESS, topic="two")
    assert [decision.topic for decision in read_decisions(log)] == ["one", "two"]


def test_a_log_of_a_newer_format_is_refused(make_api, tmp_path):
    (tmp_path / "decisions.jsonl").write_text('{"version": 2}\n')
    with pytest.raises(UserError, match="format 2 is from a newer"):
        make_api()


def test_every_internal_route_needs_its_token_and_is_closed_with_none(make_api):
    api, closed = make_api(), make_api(token=None, moderator_tokens={}, frontend_token=None)
    guarded = [route for route in ROUTES if route.path.startswith(("/internal", "/api/v1/users"))]
    assert len(guarded) > 15
    for route in guarded:
        path = re.sub(r"\{\w+\}", "x", route.path)

        def status(app, headers, path=path, method=route.method):
            return app.client.open(path, method=method, headers=headers).status_code

        for wrong in ("", "Bearer ", "Bearer wrong", "Bearer é", "Basic operator-1"):
            assert status(api, {"Authorization": wrong}) == 401
            assert status(closed, {"Authorization": wrong}) == 401
        assert status(closed, OPERATOR) == 401
        assert status(api, OPERATOR) != 401
        assert (status(api, MODERATOR) != 401) == (route.tag == "Moderation")
        assert (status(api, FRONTEND) != 401) == (route.tag == "Profiles")
