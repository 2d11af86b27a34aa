"""The demo: an embedded job's boards, in a Redis that lasts as long as it does."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import count, groupby
from pathlib import Path

from jobs.dataflow import JobSettings
from jobs.replay import replay, replay_files
from jobs.settings import load
from jobs.simulator.stream import Plan, Simulation
from jobs.stack import service
from jobs.stack.process import Server, require_free
from sinks.redis.boards import BoardWriter
from sinks.redis.settings import RedisSettings
from udfs.ranking.board import Board, Update
from udfs.ranking.merge import boards_in_order
from udfs.shards import region_shard

GENERATED = "These posts are generated. None of these trends is real."
PAST_SECONDS = 40 * 60  # How much of a generated stream has already happened.
STREAM_SECONDS = 2 * 3600


@contextmanager
def showroom(folder: Path, port: int, notice: str | None) -> Iterator[tuple[Server, str]]:
    """Redis, the worker and the API, with no Kafka behind them. Gives the API and its token."""
    require_free(port, "the API")
    with service.local_redis(folder) as (_, variables):
        token = service.api_token(folder)
        own = {"api.token": token, "kafka.servers": ""} | ({"api.notice": notice} if notice else {})
        os.environ.update(variables | service.variables(own))
        with service.worker(folder), service.api_server(folder, port) as api:
            yield api, token


def show_files(paths: Sequence[Path], settings: JobSettings) -> None:
    writer = BoardWriter(load(RedisSettings))
    with closing(replay_files(paths, settings, parallelism=1)) as updates:
        for update in updates:
            writer.write(update, live=False)


def show_generated(settings: JobSettings, on_present: Callable[[], None]) -> None:
    """One stream after another, each board at its own time by the wall clock. It never returns."""
    writer, shards = BoardWriter(load(RedisSettings)), settings.counting.shards
    has_caught_up = False
    for seed in count():
        start = int(time.time()) - PAST_SECONDS
        plan = Plan(rate=20, seconds=STREAM_SECONDS, start=start, seed=seed, surges=48, campaigns=9)
        with closing(replay(Simulation(plan).frames(), settings)) as updates:
            for as_of, boards in groupby(boards_in_order(updates, shards), lambda b: b.as_of):
                if as_of > time.time() and not has_caught_up:
                    has_caught_up = True
                    on_present()
                time.sleep(max(as_of - time.time(), 0))
                for update in _by_shard(list(boards), as_of, shards):
                    writer.write(update, live=True)


def _by_shard(boards: list[Board], as_of: int, shards: int) -> list[Update]:
    updates = [Update(shard, as_of, []) for shard in range(shards)]
    for board in boards:
        updates[region_shard(board.woeid, board.lang, shards)].boards.append(board)
    return updates
