"""A Flink inside a JVM of this process's own, for runs that need no server."""

import os
from collections.abc import Mapping
from pathlib import Path

from pyflink.datastream import StreamExecutionEnvironment

from jobs.cluster import flink
from jobs.environment import environment_with

# The JVM only passes bytes along here. Its optimising compiler would cost more than it saves.
LIGHT_JVM = (
    "-XX:+UseParallelGC -XX:TieredStopAtLevel=1 -XX:+UseTransparentHugePages -Xms1500m -Xmn512m"
)


def embedded_flink(
    parallelism: int, scratch: Path, options: Mapping[str, str], jvm_flags: str = LIGHT_JVM
) -> StreamExecutionEnvironment:
    """Call it before anything else starts the JVM. Logs and spills go under `scratch`."""
    os.environ.update(
        flink.environment(scratch),
        FLINK_CONF_DIR=str(flink.home() / "conf"),  # Flink's defaults: no checkpoints, no restarts.
        JVM_ARGS=jvm_flags,
        # Left alone, PyFlink would run every subtask's Python in this process, under one lock.
        _python_worker_execution_mode="process",
    )
    embedded = {
        "rest.bind-port": "0",
        "io.tmp.dirs": str(scratch),
        "heartbeat.timeout": "10 min",
        "collect-sink.batch-size.max": "256 mb",
    }
    return environment_with({**embedded, **options}).set_parallelism(parallelism)
