"""The program that `flink run -pym jobs.cluster.job` runs. Its settings come from the environment.

With no argument it is the live job, from the topic's oldest record. `submit` and `backfill` pass
an `Order` as JSON.
"""

import sys

import msgspec

from jobs.cluster.order import Order, job_name
from jobs.dataflow import JobSettings
from jobs.environment import environment_with
from jobs.graph import job_options, trend_updates
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.source import read_topic
from jobs.kafka.topic import create_topics
from jobs.mail import Mail
from jobs.operators import by_key, bytes_type
from jobs.publish.operator import Drafter, Publisher
from jobs.settings import load
from sinks.history.settings import HistorySettings
from sinks.redis.settings import RedisSettings


def run(order: Order) -> None:
    settings, kafka, history = JobSettings.load(), load(KafkaSettings), load(HistorySettings)
    if order.draft:
        publisher = Drafter(history, order.draft.name, order.draft.horizon)
    else:
        create_topics(kafka)
        publisher = Publisher(load(RedisSettings), history, settings.counting.shards)

    env = environment_with(job_options(settings))
    records = read_topic(env, kafka, order.span, settings)
    updates = trend_updates(records, settings, Mail())
    by_key(updates).process(publisher, bytes_type()).uid("publish").name("publish")
    env.execute_async(job_name(kafka, order))


if __name__ == "__main__":
    if sys.argv[1:]:
        run(msgspec.json.decode(sys.argv[1], type=Order))
    else:
        load(HistorySettings).require_server()
        run(Order())
