"""Posts over HTTP, into a real Kafka."""

import json
import time

import pytest
from kafka import TopicPartition

from jobs.kafka.connection import consumer
from jobs.kafka.intake import Intake
from tests.support.boards import OPERATOR
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.posts.settings import InputSettings

INGEST = "/internal/topics/ingest"


def post(number, **fields):
    usual = {"user_id": "u", "topics": ["#Eclipse"], "timestamp": int(time.time())}
    return {"tweet_id": str(number)} | usual | fields


def test_the_reply_comes_once_kafka_has_the_public_posts(make_api, kafka):
    intake = Intake(kafka, InputSettings(), PlaceSettings())
    api = make_api(intake=intake.send)
    located = post(1, geo={"country": "US", "city": "San Francisco"})
    assert api.send("POST", INGEST, located) == {"accepted": 1, "skipped": 0}
    batch = [post(2), post(3, visibility="followers"), {"type": "delete", "tweet_id": "1"}]
    assert api.send("POST", INGEST, batch) == {"accepted": 2, "skipped": 1}
    with consumer(kafka) as client:
        partitions = [TopicPartition(kafka.topic, n) for n in range(kafka.partitions)]
        assert sum(client.end_offsets(partitions).values()) == 3
        client.assign(partitions)
        client.seek_to_beginning()
        values = [json.loads(next(client).value) for _ in range(3)]
    intake.close()
    assert all(record in values for record in (located, batch[0], batch[2]))


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        (post(2, timestamp="soon"), "record 1: 'soon' is not a time"),
        (post(2, timestamp="2099-01-01T00:00:00Z"), "record 1: dated in the future"),
        (post(2, topics="#one"), "topics"),
        ({"tweet_id": "2"}, "record 1: a post needs `user_id` and `timestamp`"),
        (7, "Expected `object`"),
    ],
)
def test_one_bad_record_refuses_the_batch_and_is_named(make_api, bad, cause):
    sent = []
    reply = make_api(intake=sent.extend).client.post(INGEST, json=[post(1), bad], headers=OPERATOR)
    assert (reply.status_code, sent) == (400, [])
    assert cause in reply.json["error"]


def test_nothing_is_acknowledged_without_kafka(make_api):
    def down(lines):
        raise UserError("Kafka is down")

    for intake, cause in (None, "no Kafka is set up"), (down, "Kafka is down"):
        reply = make_api(intake=intake).client.post(INGEST, json=post(1), headers=OPERATOR)
        assert reply.status_code == 503
        assert cause in reply.json["error"]
