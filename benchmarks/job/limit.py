"""The most that a Python job could do: the job's own batches are passed to Python, and dropped."""

import time

from pyflink.common import Types

from jobs.dataflow import JobSettings
from jobs.environment import environment_with
from jobs.graph import job_options
from jobs.kafka.batches import line_batches
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Between
from jobs.kafka.topic import open_topic
from jobs.settings import load
from jobs.stack import tools


def run() -> None:
    kafka, env = load(KafkaSettings), environment_with(job_options(JobSettings.load()))
    env.add_jars(tools.kafka_connector().as_uri())
    with open_topic(kafka) as topic:
        span = Between(topic.start(), topic.end(), latest=int(time.time()), repeatable=False)
    line_batches(env, kafka, span).rebalance().map(lambda batch: len(batch[1][1]), Types.INT())
    env.execute_async("limit")


if __name__ == "__main__":
    run()
