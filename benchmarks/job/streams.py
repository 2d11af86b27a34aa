"""The streams that the job is timed on: real words, 12 and two hashtags to a post, 467 regions."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import polars as pl

from jobs.kafka.sender import Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.topic import create_topics
from jobs.simulator import twitter
from jobs.simulator.stream import Plan, Simulation
from udfs.clock import MS_PER_TICK
from udfs.posts import native
from udfs.posts.record import Kind

_WRITERS = {"native": native.lines, "twitter": twitter.lines}


class Stream(NamedTuple):
    form: str
    plan: Plan

    @property
    def start_up(self) -> Stream:
        """So short a stream that a run of it is all start-up."""
        return Stream(self.form, Plan(rate=5, seconds=20, surges=0, campaigns=0))

    def write(self, *parts: Path) -> int:
        """Deal the records out over files. Returns how many posts there are."""
        posts = 0
        with ExitStack() as opened:
            files = [opened.enter_context(part.open("wb")) for part in parts]
            for frame, lines in self._lines():
                posts += len(frame.filter(kind=Kind.POST))
                for turn, file in enumerate(files):
                    file.write(b"\n".join([*lines[turn :: len(files)], b""]))
        return posts

    def send(self, kafka: KafkaSettings) -> int:
        """Fill a topic, and end its last tick. Returns how many posts there are."""
        create_topics(kafka)
        posts = 0
        with closing(Sender(kafka, kafka.topic)) as sender:
            for frame, lines in self._lines():
                posts += len(frame.filter(kind=Kind.POST))
                for line, time in zip(lines, frame["time"].to_list(), strict=True):
                    sender.send(line, time)
                sender.flush()
            sender.beat(1000 * (self.plan.end + kafka.disorder_seconds) + MS_PER_TICK)
            sender.flush()
        return posts

    def _lines(self) -> Iterator[tuple[pl.DataFrame, list[bytes]]]:
        return ((frame, _WRITERS[self.form](frame)) for frame in Simulation(self.plan).frames())
