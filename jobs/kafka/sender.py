"""Writing to a topic."""

from itertools import cycle

import msgspec
from kafka.errors import KafkaError

from jobs.kafka.connection import explained, producer
from jobs.kafka.settings import KafkaSettings
from udfs.posts.native import Notice

HEARTBEAT_KEY = b"heartbeat"
NO_TIME = 1  # A timestamp that moves no clock: the record counts in the tick that it arrives in.


class Sender:
    """Deals records out over the partitions in turn, so that time moves on all of them alike."""

    def __init__(self, kafka: KafkaSettings, topic: str, patience_seconds: int = 600) -> None:
        self._kafka, self._topic = kafka, topic
        self._failures: list[Exception] = []
        with explained(kafka):
            self._producer = producer(kafka, patience_seconds)
            self._partitions = sorted(self._producer.partitions_for(topic))
        self._turns = cycle(self._partitions)

    def send(self, line: bytes, time: int | None = None, **headers: str) -> None:
        """`time` is the record's event time, in epoch milliseconds. By default it is now."""
        self._send(line, time, next(self._turns), None, headers)

    def beat(self, time: int) -> None:
        """Tell every partition that no post from before `time` is still to come."""
        line = msgspec.json.encode(Notice("heartbeat", time))
        for partition in self._partitions:
            self._send(line, time, partition, HEARTBEAT_KEY, {})

    def flush(self) -> None:
        """Return once the brokers have all that was sent. If any of it failed, raise."""
        with explained(self._kafka):
            self._producer.flush()
            if self._failures:
                raise self._failures[0]

    def close(self) -> None:
        self._producer.close(timeout=1)

    def _send(
        self,
        line: bytes,
        time: int | None,
        partition: int,
        key: bytes | None,
        headers: dict[str, str],
    ) -> None:
        pairs = [(name, value.encode(errors="replace")) for name, value in headers.items()]
        try:
            sent = self._producer.send(self._topic, line, key, pairs, partition, time)
        except KafkaError as failure:
            self._failures.append(failure)
        else:
            sent.add_errback(self._failures.append)
