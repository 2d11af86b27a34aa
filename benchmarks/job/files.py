"""`groundswell replay` beside the peer, from the same posts in files, less start-up."""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.job.peer import PARALLELISM
from benchmarks.job.streams import Stream
from benchmarks.job.timing import GOAL, GROUNDSWELL, rate_of, seconds_of
from benchmarks.printing import table, target
from jobs.simulator.stream import Plan


class Run(NamedTuple):
    posts: int
    seconds: float


def job(stream: Stream) -> Run:
    with TemporaryDirectory() as folder:
        posts = stream.write(file := Path(folder, "posts"))
        options = "--json", "--parallelism", PARALLELISM
        return Run(posts, seconds_of(GROUNDSWELL, "replay", *options, file))


def peer(stream: Stream) -> Run:
    """It gets a file for each subtask, as Flink does not divide one."""
    with TemporaryDirectory() as folder:
        posts = stream.write(*(Path(folder, f"part{n}") for n in range(PARALLELISM)))
        program = sys.executable, "-m", "benchmarks.job.peer"
        return Run(posts, seconds_of(*program, stream.form, folder))


def main(plan: Plan) -> None:
    streams = {form: Stream(form, plan) for form in ("native", "twitter")}
    start_up = {way: way(streams["native"].start_up).seconds for way in (job, peer)}
    runs = {(form, way): way(stream) for form, stream in streams.items() for way in (job, peer)}
    runs["hot", job] = job(Stream("native", replace(plan, hot_share=0.5)))
    rates = {key: rate_of(*run, start_up[key[1]]) for key, run in runs.items()}
    ratios = {form: rates[form, job] / rates[form, peer] for form in streams}
    table(
        f"From files: {runs['native', job].posts:,} posts over {plan.seconds // 60} minutes",
        ["format", "job, posts/s", "peer, posts/s", "ratio"],
        (
            [f, f"{rates[f, job]:,.0f}", f"{rates[f, peer]:,.0f}", f"{ratios[f]:.2f}"]
            for f in streams
        ),
    )
    print(f"  Start-up, left out: {start_up[job]:.1f} s and {start_up[peer]:.1f} s")
    target(f"{GOAL}x the peer in both formats", all(ratio >= GOAL for ratio in ratios.values()))
    hot = rates["hot", job] / rates["native", job]
    target(f"one hashtag in half of the posts is no slower: {hot:.2f}x the rate", hot >= 0.95)
