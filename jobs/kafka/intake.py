"""Records from the API and from operators, onto the topic."""

import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property

import polars as pl

from jobs.kafka.sender import NO_TIME, Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.topic import create_topics, open_topic
from jobs.settings import load
from udfs.errors import UserError
from udfs.places.settings import PlaceSettings
from udfs.posts.parser import Parser
from udfs.posts.record import Kind
from udfs.posts.settings import InputSettings

PATIENCE_SECONDS = 10


def open_intake() -> Callable[[Sequence[bytes]], None] | None:
    """None unless `kafka.servers` is set: the API sends nothing to a broker it was not given."""
    kafka = load(KafkaSettings)
    if "servers" not in kafka.model_fields_set or not kafka.servers:
        return None
    return Intake(kafka, load(InputSettings), load(PlaceSettings)).send


class Intake:
    """Connects when first used, and again after a failure. Any thread may call it."""

    def __init__(self, kafka: KafkaSettings, reading: InputSettings, places: PlaceSettings) -> None:
        self._kafka, self._reading, self._places = kafka, reading, places
        self._lock = threading.Lock()
        self._sender: Sender | None = None

    def send(self, lines: Sequence[bytes]) -> None:
        """Return once the brokers have them all, or raise `UserError`."""
        if not self._lock.acquire(timeout=PATIENCE_SECONDS):
            raise UserError(f"Kafka at {self._kafka.servers} is not keeping up")
        try:
            self._send(lines)
        except UserError:
            self.close()
            raise
        finally:
            self._lock.release()

    def close(self) -> None:
        if self._sender:
            self._sender.close()
        self._sender = None

    def _send(self, lines: Sequence[bytes]) -> None:
        if self._sender is None:
            create_topics(self._kafka)
            self._sender = Sender(self._kafka, self._kafka.topic, PATIENCE_SECONDS)
        for line, stamp in zip(lines, self._stamps(lines), strict=True):
            self._sender.send(line, stamp)
        self._sender.flush()

    def _stamps(self, lines: Sequence[bytes]) -> list[int]:
        """A post goes under its own time. The rest go under the stream's, which they never move."""
        records = self._parser.parse(lines).posts
        latest = 1000 * (time.time() + self._kafka.grace_seconds)
        posts = records.filter(pl.col("kind") == Kind.POST, pl.col("time") <= latest)
        own = dict(posts.select("line", "time").iter_rows())
        present = None if len(own) == len(lines) else self._stream_time()
        return [own.get(line, present or NO_TIME) for line in range(len(lines))]

    def _stream_time(self) -> int | None:
        with open_topic(self._kafka) as topic:
            return topic.stream_time()

    @cached_property
    def _parser(self) -> Parser:
        return Parser(self._reading, self._places)
