"""Keeping a live stream's time moving between posts. Times are in epoch milliseconds."""

import time
from contextlib import closing

from jobs.kafka.sender import HEARTBEAT_KEY, Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.topic import open_topic
from udfs.clock import MS_PER_TICK

FRESH_MS = 10_000
LOOK_SECONDS = 2


class Pacemaker:
    """Says how far time may be moved without a post.

    Only a stream whose newest post came promptly follows the wall clock, and never further than
    the grace from that post. So whatever a stalled producer sends later still counts.
    """

    def __init__(self, kafka: KafkaSettings) -> None:
        self._reach = max(1000 * kafka.grace_seconds - 2 * MS_PER_TICK, 0)
        self.newest = 0
        self.is_live = False

    def saw(self, stamp: int, now: int) -> None:
        if stamp > self.newest:
            self.newest, self.is_live = min(stamp, now), now - stamp < FRESH_MS

    def time(self, now: int) -> int:
        return min(now, self.newest + self._reach) if self.is_live else self.newest


def keep_time(kafka: KafkaSettings) -> None:
    """Write heartbeats on behalf of producers that write none. It never returns."""
    pacemaker, beaten = Pacemaker(kafka), 0
    with open_topic(kafka) as topic, closing(Sender(kafka, kafka.topic)) as sender:
        # A job that has just been restored learns the time anew, and needs it from each partition.
        if reached := {
            record.partition: record.timestamp for record in topic.last_records(topic.end())
        }:
            sender.beat(min(reached.values()))
        while True:
            for record in topic.last_records(topic.end()):
                if record.key != HEARTBEAT_KEY:
                    pacemaker.saw(record.timestamp, now_ms())
            time.sleep(LOOK_SECONDS)  # What was on its way to other partitions gets there first.
            if pacemaker.is_live and (due := pacemaker.time(now_ms())) > beaten:
                sender.beat(beaten := due)
                sender.flush()


def now_ms() -> int:
    return int(1000 * time.time())
