import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.streams import Stream

ROOT = Path(__file__).parents[2]
PACKAGES = ("udfs", "sinks", "serving", "jobs", "flink-conf")


def files_in(folder):
    found = (file for package in PACKAGES for file in (folder / package).rglob("*"))
    return {f.relative_to(folder) for f in found if f.is_file() and f.suffix != ".pyc"}


def test_an_installed_wheel_is_whole_and_replays_outside_the_checkout(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT, source, ignore=shutil.ignore_patterns(".*", "*.egg-info", "build"))
    install = ["install", "--quiet", "--no-deps", "--no-build-isolation", "--target", installed]
    subprocess.run([sys.executable, "-m", "pip", *install, source], check=True)
    assert files_in(installed) == files_in(ROOT)

    stream = Stream(seconds=1100)
    stream.surge("Zorvath", 900)
    replay = [
        sys.executable,
        installed / "bin/groundswell",
        "replay",
        stream.save(tmp_path / "posts"),
    ]
    environment = os.environ | {"PYTHONPATH": str(installed)}
    assert b"Zorvath" in subprocess.check_output(replay, cwd=installed / "bin", env=environment)
