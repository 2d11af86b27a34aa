"""One set of connection settings, as the Python clients and as the Java connector want them."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any

from kafka import KafkaAdminClient, KafkaConsumer, KafkaProducer
from kafka.errors import KafkaError

from jobs.kafka.settings import KafkaSettings
from udfs.errors import UserError

MAX_RECORD_BYTES = 1_000_000  # Just under what a broker takes by default.
_SHADED_SECURITY = "org.apache.flink.kafka.shaded.org.apache.kafka.common.security"


def producer(settings: KafkaSettings, patience_seconds: int) -> KafkaProducer:
    """Idempotent. A record that no broker has taken within `patience_seconds` fails."""
    return KafkaProducer(
        **_python_options(settings),
        linger_ms=20,
        batch_size=256 * 1024,
        compression_type="lz4",
        delivery_timeout_ms=1000 * patience_seconds,
        request_timeout_ms=min(500 * patience_seconds, 30_000),
        max_block_ms=1000 * patience_seconds,
        metrics_enabled=False,
    )


@contextmanager
def consumer(settings: KafkaSettings) -> Iterator[KafkaConsumer]:
    """One that belongs to no group, so it moves nobody's offsets."""
    options = _python_options(settings) | {
        "max_poll_records": 10_000,
        "isolation_level": "read_committed",
        "fetch_max_wait_ms": 100,
        "allow_auto_create_topics": False,
    }
    with explained(settings), closing(KafkaConsumer(**options)) as client:
        yield client


@contextmanager
def admin(settings: KafkaSettings) -> Iterator[KafkaAdminClient]:
    with explained(settings), closing(KafkaAdminClient(**_python_options(settings))) as client:
        yield client


@contextmanager
def explained(settings: KafkaSettings) -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise UserError(f"Kafka at {settings.servers} (kafka.servers): {error}") from error


def java_properties(settings: KafkaSettings) -> dict[str, str]:
    properties = {
        "bootstrap.servers": settings.servers,
        "security.protocol": settings.security_protocol,
    }
    if settings.security_protocol.startswith("SASL"):
        properties["sasl.mechanism"] = settings.sasl_mechanism
        properties["sasl.jaas.config"] = _login(settings)
    for store, file in ("truststore", settings.ca_file), ("keystore", settings.certificate_file):
        if file:
            properties |= {f"ssl.{store}.type": "PEM", f"ssl.{store}.location": str(file.resolve())}
    return properties | settings.properties


def _login(settings: KafkaSettings) -> str:
    module = "plain.Plain" if settings.sasl_mechanism == "PLAIN" else "scram.Scram"
    user, password = (
        text.replace("\\", "\\\\").replace('"', '\\"')
        for text in (settings.username, settings.password.get_secret_value())
    )
    return (
        f'{_SHADED_SECURITY}.{module}LoginModule required username="{user}" password="{password}";'
    )


def _python_options(settings: KafkaSettings) -> dict[str, Any]:
    options = {
        "bootstrap_servers": [server.strip() for server in settings.servers.split(",")],
        "bootstrap_timeout_ms": 8000,
        "reconnect_backoff_max_ms": 1000,
        "security_protocol": settings.security_protocol,
        "ssl_cafile": settings.ca_file and str(settings.ca_file),
        "ssl_certfile": settings.certificate_file and str(settings.certificate_file),
    }
    if settings.security_protocol.startswith("SASL"):
        options["sasl_mechanism"] = settings.sasl_mechanism
        options["sasl_plain_username"] = settings.username
        options["sasl_plain_password"] = settings.password.get_secret_value()
    return options
