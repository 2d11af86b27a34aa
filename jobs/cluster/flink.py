"""Flink's own scripts, as the `apache-flink` package ships them."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path

import jobs
from jobs.stack import tools

CONF = Path(jobs.__file__).parent.with_name("flink-conf")


def home() -> Path:
    package = find_spec("pyflink")
    assert package
    assert package.origin
    return Path(package.origin).parent


def command(script: str, *arguments: str, options: Mapping[str, object]) -> list[str]:
    """A script of bin/, with `options` over those of flink-conf/."""
    flags = (part for name, value in options.items() for part in ("-D", f"{name}={value}"))
    return [str(home() / "bin" / script), *arguments, *flags]


def environment(scratch: Path) -> dict[str, str]:
    """What those scripts need. They write under `scratch`, and never into the installation."""
    return {
        "JAVA_HOME": str(tools.java_home()),
        "FLINK_HOME": str(home()),
        "FLINK_CONF_DIR": os.environ.get("FLINK_CONF_DIR", str(CONF)),
        "FLINK_LOG_DIR": str(scratch),
        "FLINK_PID_DIR": str(scratch),
        "MALLOC_ARENA_MAX": "1",  # A worker's many threads then reuse each other's buffers.
    }
