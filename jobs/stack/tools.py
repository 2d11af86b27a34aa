"""The programs, jars and model that pip cannot install.

What the machine has is used. The rest is downloaded once into the cache, which needs no root.
"""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path

from filelock import FileLock

from udfs.cache import cache_folder
from udfs.errors import UserError

SPACY_MODEL = "spacy-model-en_core_web_sm ==3.8.0"
KAFKA_BROKER = "org.apache.kafka:kafka_2.13:4.4.0"
# No connector is built for Flink 2.4 yet. `make faults` runs this one on it.
KAFKA_CONNECTOR = "org.apache.flink:flink-sql-connector-kafka:5.1.0-2.3"
# Kafka leaves the choice of a logger to whoever runs it.
BROKER_LOGGER = "org.slf4j:slf4j-simple:1.7.36"
JAVA_VERSION = 25


def spacy_model() -> Path:
    """The folder of spaCy's small English model."""
    folder = _downloaded(SPACY_MODEL, lambda into: _unpack(SPACY_MODEL, into))
    return next(folder.glob("site-packages/*/*/config.cfg")).parent


def redis_server() -> Path:
    return _program("redis-server", "redis-server >=7")


def clickhouse_server() -> Path:
    if found := shutil.which("clickhouse-server", path=f"{os.environ['PATH']}:/usr/sbin"):
        return Path(found)
    raise UserError("no clickhouse-server is on PATH; Debian's package has that name")


@cache
def java_home() -> Path:
    """A Java that both Flink and Kafka run on."""
    on_path = shutil.which("java")
    homes = [os.environ.get("JAVA_HOME"), on_path and Path(on_path).resolve().parent.parent]
    for home in (Path(home) for home in homes if home):
        if _java_version(home) == JAVA_VERSION:
            return home
    return _installed(f"openjdk {JAVA_VERSION}.*") / "lib/jvm"


def use_java() -> None:
    """Make `java_home` the Java of this process and of all that it starts."""
    os.environ["JAVA_HOME"] = str(java_home())


def kafka_connector() -> Path:
    """Flink's Kafka connector, as one shaded jar."""
    return next(_jars(KAFKA_CONNECTOR).glob("flink-sql-connector-kafka-*.jar"))


def kafka_classpath() -> str:
    return f"{_jars(KAFKA_BROKER, BROKER_LOGGER)}/*"


def _java_version(home: Path) -> int | None:
    release = home / "release"
    found = release.is_file() and re.search(r'JAVA_VERSION="(\d+)', release.read_text())
    return int(found[1]) if found else None


def _program(name: str, package: str) -> Path:
    return Path(shutil.which(name) or _installed(package) / "bin" / name)


def _downloaded(what: str, download: Callable[[Path], None]) -> Path:
    """The folder that `download` fills, once, however many processes ask."""
    folder = cache_folder("tools") / re.sub(r"[^\w.]+", "-", what).strip(".-")
    whole = folder / ".whole"
    if whole.exists():  # Checked before the lock too: an image's cache is read-only.
        return folder
    with FileLock(f"{folder}.lock"):
        if not whole.exists():
            print(f"Downloading {what}", file=sys.stderr)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                download(folder)
            except Exception as error:  # rattler's errors share no base class.
                raise UserError(f"cannot download {what}: {error}") from error
            whole.touch()
    return folder


def _installed(package: str) -> Path:
    """A prefix that holds a conda-forge package and all that it needs."""

    async def install(into: Path) -> None:
        import rattler

        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], [package], virtual_packages=machine)
        await rattler.install(records, into, show_progress=False)

    return _downloaded(package, lambda into: asyncio.run(install(into)))


def _unpack(package: str, into: Path) -> None:
    """Unpack a conda-forge package alone: pip has installed what it depends on."""

    async def unpack() -> None:
        from rattler import Client, Gateway
        from rattler.package_streaming import download_and_extract

        found = await Gateway().query(["conda-forge"], ["noarch"], [package], recursive=False)
        record = max(record for records in found for record in records)
        await download_and_extract(Client.default_client(), record.url, into, record.sha256)

    asyncio.run(unpack())


def _jars(*coordinates: str) -> Path:
    """A folder of Maven artifacts and what they need at run time."""

    def resolve(into: Path) -> None:
        pom = into / "pom.xml"
        pom.write_text(_pom(coordinates))
        goal = "org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies"
        options = ["-B", "-q", f"-DoutputDirectory={into}", "-DincludeScope=runtime"]
        use_java()
        command = [str(_program("mvn", "maven 3.*")), "-f", str(pom), *options, goal]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if run.returncode:
            raise OSError(run.stdout + run.stderr)

    return _downloaded(coordinates[0], resolve)


def _pom(coordinates: tuple[str, ...]) -> str:
    names = "<groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version>"
    needs = "".join(f"<dependency>{names.format(*c.split(':'))}</dependency>" for c in coordinates)
    return (
        f"<project><modelVersion>4.0.0</modelVersion>{names.format('local', 'jars', 1)}"
        f"<dependencies>{needs}</dependencies></project>"
    )
