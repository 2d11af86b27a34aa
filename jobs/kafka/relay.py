"""A network's live stream onto the topic."""

import hashlib
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from platformdirs import user_data_path

from jobs.feeds.frames import Frame
from jobs.kafka.connection import MAX_RECORD_BYTES
from jobs.kafka.pacemaker import Pacemaker, now_ms
from jobs.kafka.sender import NO_TIME, Sender
from jobs.kafka.settings import KafkaSettings
from jobs.kafka.topic import create_topics, open_topic
from udfs.posts.parser import Parser

Network = Callable[[int | None], Iterator[Frame]]  # From a cursor to the frames after it.

ROUND_SECONDS = 1.0
MOST_WAITING = 20_000


def cursor_file(kafka: KafkaSettings, source: str) -> Path:
    name = hashlib.sha256(f"{kafka.servers} {kafka.topic} {source}".encode()).hexdigest()[:16]
    return user_data_path("groundswell") / "cursors-v1" / name


def relay(
    network: Network,
    kafka: KafkaSettings,
    parser: Parser,
    cursor: Path,
    on_sent: Callable[[int], None] = lambda so_far: None,
) -> None:
    """Run until stopped. The cursor is saved once the brokers have all that came before it."""
    create_topics(kafka)
    with open_topic(kafka) as topic:
        resumes = cursor.exists() and any(topic.end().values())
    pacemaker, beaten, sent = Pacemaker(kafka), 0, 0
    with (
        closing(Sender(kafka, kafka.topic)) as sender,
        closing(Sender(kafka, kafka.dead_letter_topic)) as dead_letters,
    ):
        for frames in _rounds(network(int(cursor.read_text()) if resumes else None)):
            for frame in frames:
                if len(frame.record) > MAX_RECORD_BYTES:
                    dead_letters.send(frame.record[:MAX_RECORD_BYTES], cause="too large for Kafka")
                else:
                    sender.send(frame.record, _stamp(parser.stamp(frame.record), pacemaker, kafka))
            # Never past a frame that is still to be sent: only a quiet round follows the clock.
            if (due := pacemaker.newest if frames else pacemaker.time(now_ms())) > beaten:
                sender.beat(beaten := due)
            dead_letters.flush()
            sender.flush()
            if frames and frames[-1].cursor:
                _save(cursor, frames[-1].cursor)
            on_sent(sent := sent + len(frames))


def _stamp(own: int | None, pacemaker: Pacemaker, kafka: KafkaSettings) -> int:
    """A record with no time to be trusted goes beside those around it."""
    if own is None or own > now_ms() + 1000 * kafka.grace_seconds:
        return pacemaker.newest or NO_TIME
    pacemaker.saw(own, now_ms())
    return own


def _rounds(frames: Iterator[Frame]) -> Iterator[list[Frame]]:
    """What came in each second, even if that was nothing."""
    waiting: queue.Queue[Frame | Exception] = queue.Queue(MOST_WAITING)

    def listen() -> None:
        try:
            for frame in frames:
                waiting.put(frame)
        except Exception as error:  # It is raised again, in the thread that can report it.
            waiting.put(error)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        heard: list[Frame] = []
        deadline = time.monotonic() + ROUND_SECONDS
        with suppress(queue.Empty):
            while (left := deadline - time.monotonic()) > 0:
                if isinstance(item := waiting.get(timeout=left), Exception):
                    yield heard
                    raise item
                heard.append(item)
        yield heard


def _save(file: Path, cursor: int) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_suffix(".new")
    draft.write_text(str(cursor))
    draft.replace(file)
