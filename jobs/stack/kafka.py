"""A Kafka broker on loopback: one KRaft node."""

import subprocess
from collections.abc import Mapping
from pathlib import Path

from jobs.stack import tools
from jobs.stack.process import LOOPBACK, Server, free_port
from udfs.errors import UserError

CLUSTER_ID = "Z3JvdW5kc3dlbGwtb25lIQ"  # Any 16 bytes: this node never joins another.


def kafka_server(
    folder: Path, port: int | None = None, properties: Mapping[str, str] | None = None
) -> Server:
    """Its topics are kept in `folder`. `properties` are the broker's own settings."""
    port = port or free_port()
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / "server.properties"
    settings = _one_node(folder / "topics", port) | dict(properties or {})
    file.write_text("".join(f"{name}={_escaped(value)}\n" for name, value in settings.items()))
    if not (folder / "topics/meta.properties").exists():
        _format_storage(file)
    return Server(
        name="Kafka",
        command=[*_java("-Xmx1g"), "kafka.Kafka", file],
        log=folder / "kafka.log",
        port=port,
        url=f"{LOOPBACK}:{port}",
    )


def _one_node(topics: Path, port: int) -> dict[str, str]:
    controller = f"{LOOPBACK}:{free_port()}"
    return {
        "node.id": "1",
        "process.roles": "broker,controller",
        "listeners": f"CLIENTS://{LOOPBACK}:{port},CONTROLLER://{controller}",
        "listener.security.protocol.map": "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT",
        "inter.broker.listener.name": "CLIENTS",
        "controller.listener.names": "CONTROLLER",
        "controller.quorum.voters": f"1@{controller}",
        "log.dirs": str(topics),
        "log.retention.ms": "-1",  # Records carry their posts' times, which can be years ago.
        "auto.create.topics.enable": "false",
        "offsets.topic.num.partitions": "1",
        "offsets.topic.replication.factor": "1",
        "transaction.state.log.replication.factor": "1",
        "transaction.state.log.min.isr": "1",
        "group.initial.rebalance.delay.ms": "0",
        # After a crash the node waits this long for its former self to time out.
        "broker.session.timeout.ms": "4000",
        "broker.heartbeat.interval.ms": "500",
    }


def _escaped(value: str) -> str:
    """Java reads a properties file as Latin-1, with escapes of UTF-16 units."""
    return "".join(
        c
        if c.isascii() and c != "\\"
        else "\\u" + c.encode("utf-16-be").hex(" ", 2).replace(" ", "\\u")
        for c in value
    )


def _format_storage(properties: Path) -> None:
    command = [
        *_java(),
        "kafka.tools.StorageTool",
        "format",
        "-t",
        CLUSTER_ID,
        "-c",
        str(properties),
    ]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if run.returncode:
        raise UserError(f"cannot prepare Kafka's folder: {run.stdout}{run.stderr}")


def _java(*options: str) -> list[str]:
    frugal = ["-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    quiet = "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"
    java = str(tools.java_home() / "bin/java")
    return [java, *frugal, quiet, *options, "-cp", tools.kafka_classpath()]
