"""The live job beside the peer, each on a standalone cluster, from a full topic, less start-up.

The job runs as ops would submit it, with RocksDB, checkpoints, Redis and ClickHouse. It is timed
until its last boards are in Redis.
"""

import time
from collections import Counter
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple
from uuid import uuid4

from benchmarks.job import peer, sizing
from benchmarks.job.site import PYTHON_WORKERS, Site, running_cluster, running_site
from benchmarks.job.streams import Stream
from benchmarks.job.timing import GOAL, rate_of
from benchmarks.printing import table, target
from jobs.cluster.order import Order
from jobs.cluster.rest import Job
from jobs.cluster.settings import FlinkSettings
from jobs.cluster.submit import flink_run, launch
from jobs.kafka.settings import KafkaSettings
from jobs.settings import load
from jobs.simulator.stream import Plan
from sinks.redis.boards import BoardReader
from sinks.redis.settings import RedisSettings
from sinks.redis.store import Store
from udfs.counting.settings import CountingSettings

_WAYS = ("job", "peer", "limit")
_LONGEST_CHECKPOINT = 10


class Run(NamedTuple):
    seconds: dict[str, float]  # Of each way. The rest is of the job alone.
    cpu_seconds: Counter[str]
    checkpoints: Any


def main(plan: Plan) -> None:
    """Each format's result is printed as it comes, since they take twenty minutes each."""
    with running_site() as site, running_cluster(site.folder / "peer", peer.ROOM) as url:
        run = partial(_run, site, load(FlinkSettings).model_copy(update={"url": url}))
        site.use(f"start_up_{uuid4().hex}")
        (idle := Stream("native", plan).start_up).send(load(KafkaSettings))
        run(idle)  # The JVMs warm up.
        site.use(f"start_up_{uuid4().hex}")
        idle.send(load(KafkaSettings))
        start_up = run(idle).seconds
        print("Start-up, left out:", ", ".join(f"{way} {s:.1f} s" for way, s in start_up.items()))
        for form in "native", "twitter":
            site.use(form)
            posts = (stream := Stream(form, plan)).send(load(KafkaSettings))
            _report(stream, posts, run(stream), start_up)


def _report(stream: Stream, posts: int, run: Run, start_up: dict[str, float]) -> None:
    ours, theirs, _ = rates = [rate_of(posts, run.seconds[way], start_up[way]) for way in _WAYS]
    table(
        f"From Kafka: {posts:,} posts over {stream.plan.seconds // 60} minutes",
        ["format", *(f"{way}, posts/s" for way in _WAYS), "job to peer"],
        [[stream.form, *(f"{rate:,.0f}" for rate in rates), f"{ours / theirs:.2f}"]],
    )
    print("  The job's CPU seconds:", ", ".join(f"{k} {s}" for k, s in run.cpu_seconds.items()))
    target(f"{GOAL}x the peer", ours >= GOAL * theirs)
    longest = run.checkpoints["end_to_end_duration"]["max"] / 1000
    largest = run.checkpoints["state_size"]["max"] / 1e6
    claim = f"a checkpoint under {_LONGEST_CHECKPOINT} s at full load: at most {longest:.1f} s"
    target(f"{claim}, and {largest:,.0f} MB", longest < _LONGEST_CHECKPOINT)
    sizing.project(run.cpu_seconds[PYTHON_WORKERS] / posts)


def _run(site: Site, peers_cluster: FlinkSettings, stream: Stream) -> Run:
    cluster = load(FlinkSettings)
    saving = {"execution.checkpointing.dir": (site.folder / "state").as_uri()}
    live, before = launch(cluster, Order(), saving), site.cpu_seconds()
    seconds = {"job": _until(live, partial(_is_published, stream.plan.end))}
    run = Run(seconds, site.cpu_seconds() - before, live.ask("/checkpoints")["summary"])
    live.cancel()
    for way, where, program, options in (
        ("peer", peers_cluster, ["benchmarks.job.peer", stream.form], peer.OPTIONS),
        ("limit", cluster, ["benchmarks.job.limit"], {}),
    ):
        job = flink_run(where, program, saving | options, None)
        seconds[way] = _until(job, job.has_ended)
        if job.status() != "FINISHED":
            raise RuntimeError(job.failures())
    return run


def _until(job: Job, is_done: Callable[[], bool]) -> float:
    started = time.monotonic()
    job.watch(is_done)
    return time.monotonic() - started


def _is_published(end: int) -> bool:
    time.sleep(0.25)  # Asking takes from the cores that are being measured.
    reached = BoardReader(Store(load(RedisSettings))).shards().values()
    return len(reached) == load(CountingSettings).shards and min(reached) >= end
