"""The topic of posts: creating it, and finding one's way in it by time and by offset."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from kafka import TopicPartition
from kafka.admin import ConfigResource, ConfigResourceType
from kafka.errors import AuthorizationError, TopicAlreadyExistsError

from jobs.kafka.connection import admin, consumer
from jobs.kafka.sender import NO_TIME
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.span import Offsets
from udfs.errors import UserError

DEAD_LETTER_DAYS = 14
SILENCE_SECONDS = 60
_GLANCE = 64  # Records that are looked at to tell the time at one place in a partition.


def create_topics(kafka: KafkaSettings) -> None:
    """Those that are missing. Posts are kept by size, since their timestamps can be years old."""
    share = kafka.retention_gigabytes * 10**9 // kafka.partitions
    wanted = {
        kafka.topic: (kafka.partitions, {"retention.ms": "-1", "retention.bytes": str(share)}),
        kafka.dead_letter_topic: (1, {"retention.ms": str(DEAD_LETTER_DAYS * 86_400_000)}),
    }
    with admin(kafka) as client:
        for name in wanted.keys() - set(client.list_topics()):
            partitions, configs = wanted[name]
            configs["message.timestamp.type"] = "CreateTime"
            with suppress(TopicAlreadyExistsError):
                client.create_topics({name: {"num_partitions": partitions, "configs": configs}})
            client.wait_for_topics([name], 1000 * SILENCE_SECONDS)


def require_keeps(kafka: KafkaSettings, oldest: int) -> None:
    """Refuse a topic that would lose posts as old as this epoch millisecond, or their times."""
    age = 1000 * time.time() - oldest
    if age < 1000 * kafka.grace_seconds:
        return
    with admin(kafka) as client, suppress(AuthorizationError):
        resource = ConfigResource(ConfigResourceType.TOPIC, kafka.topic)
        configs = client.describe_configs([resource], config_filter="all")["topic"][kafka.topic]
        if configs["message.timestamp.type"]["value"] != "CreateTime":
            raise UserError(f"topic {kafka.topic} needs message.timestamp.type=CreateTime")
        if 0 <= int(configs["retention.ms"]["value"]) < age:
            raise UserError(
                f"topic {kafka.topic} would delete posts this old at once: set its retention.ms "
                "to -1, or move them to the present with --now"
            )


@contextmanager
def open_topic(kafka: KafkaSettings) -> Iterator[Topic]:
    with consumer(kafka) as client:
        if kafka.topic not in client.topics():
            raise UserError(f"Kafka at {kafka.servers} has no topic {kafka.topic} (kafka.topic)")
        yield Topic(client, kafka)


class Topic:
    """Times are in epoch milliseconds."""

    def __init__(self, client: Any, kafka: KafkaSettings) -> None:
        self._client, self._kafka = client, kafka
        numbers = sorted(client.partitions_for_topic(kafka.topic))
        self._partitions = [TopicPartition(kafka.topic, number) for number in numbers]

    def start(self) -> Offsets:
        return _by_number(self._client.beginning_offsets(self._partitions))

    def end(self) -> Offsets:
        return _by_number(self._client.end_offsets(self._partitions))

    def offsets_at(self, moment: int) -> Offsets:
        """In each partition, the first record from `moment` on, or else the end."""
        end = self.end()
        found = self._client.offsets_for_times(dict.fromkeys(self._partitions, max(moment, 0)))
        return end | {p.partition: hit.offset for p, hit in found.items() if hit}

    def offsets_past(self, moment: int) -> Offsets:
        """Like `offsets_at`, but never too early: a search by time stops at a wrong stamp too."""
        found, end = self.offsets_at(moment), self.end()
        hits = self.read(found, {p: min(offset + 1, end[p]) for p, offset in found.items()})
        return found | {
            hit.partition: end[hit.partition] for hit in hits if not self.is_credible(hit)
        }

    def times_at(self, offsets: Offsets) -> dict[int, int]:
        """For each of these partitions that has one, the time of its next record."""
        end = self.end()
        start, times = end | offsets, dict[int, int]()
        records = self.read(start, {p: min(start[p] + _GLANCE, end[p]) for p in end})
        for record in filter(self.is_credible, records):
            times.setdefault(record.partition, record.timestamp)
        return times

    def read(self, start: Offsets, end: Offsets) -> Iterator[Any]:
        """kafka-python's records, each partition's in order."""
        left = [p for p in self._partitions if start[p.partition] < end[p.partition]]
        if left:
            self._client.assign(left)
            self._client.resume(*left)
        for partition in left:
            self._client.seek(partition, start[partition.partition])
        heard_at = time.monotonic()
        while left:
            for partition, records in self._client.poll(500).items():
                yield from (r for r in records if r.offset < end[partition.partition])
                heard_at = time.monotonic()
            for done in [p for p in left if self._client.position(p) >= end[p.partition]]:
                self._client.pause(done)
                left.remove(done)
            if time.monotonic() - heard_at > SILENCE_SECONDS:
                raise UserError(f"Kafka at {self._kafka.servers} stopped sending records")

    def last_records(self, end: Offsets) -> list[Any]:
        """The few before `end`, but for those whose timestamps the job does not believe."""
        start = {p: max(first, end[p] - _GLANCE) for p, first in self.start().items()}
        return list(filter(self.is_credible, self.read(start, end)))

    def stream_time(self, end: Offsets | None = None) -> int | None:
        """How far time has got, at `end` or at the topic's own."""
        records = self.last_records(end or self.end())
        return max((record.timestamp for record in records), default=None)

    def is_credible(self, record: Any) -> bool:
        """The test in `jobs.kafka.batches`."""
        latest = 1000 * (time.time() + self._kafka.grace_seconds)
        return b"{" in (record.value or b"") and NO_TIME < record.timestamp <= latest


def _by_number(offsets: dict[Any, int]) -> Offsets:
    return {partition.partition: offset for partition, offset in sorted(offsets.items())}
