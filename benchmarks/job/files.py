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
    """Each result is printed as it comes, since they take over ten minutes each."""
    start_up = {way: way(Stream("native", plan).start_up).seconds for way in (job, peer)}
    print(f"Start-up, left out: {start_up[job]:.1f} s, and the peer's {start_up[peer]:.1f} s")

    def compare(form: str) -> float:
        runs = {way: way(Stream(form, plan)) for way in (job, peer)}
        ours, theirs = (rate_of(*run, start_up[way]) for way, run in runs.items())
        table(
            f"From files: {runs[job].posts:,} posts over {plan.seconds // 60} minutes",
            ["format", "job, posts/s", "peer, posts/s", "ratio"],
            [[form, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ours / theirs:.2f}"]],
        )
        target(f"{GOAL}x the peer", ours >= GOAL * theirs)
        return ours

    usual = compare("native")
    hot = rate_of(*job(Stream("native", replace(plan, hot_share=0.5))), start_up[job]) / usual
    target(f"one hashtag in half of the posts is no slower: {hot:.2f}x the rate", hot >= 0.95)
    compare("twitter")
