"""Wall-clock time, as a user would see it."""

import math
import subprocess
import sys
import time
from pathlib import Path

GROUNDSWELL = Path(sys.executable).with_name("groundswell")
GOAL = 3  # Times the peer's rate.


def rate_of(posts: int, seconds: float, start_up: float) -> float:
    """Not a number where the run is too short to tell from its start-up."""
    return posts / (seconds - start_up) if seconds > 2 * start_up else math.nan


def seconds_of(*command: object) -> float:
    started = time.monotonic()
    run = subprocess.run([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    if run.returncode:
        raise RuntimeError(run.stderr.decode())
    return time.monotonic() - started
