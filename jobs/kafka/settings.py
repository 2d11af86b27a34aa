"""Where posts come from, and how long the job waits for them."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, SecretStr

from udfs.tunables import Tunables

TopicName = Annotated[str, Field(pattern=r"^[A-Za-z0-9._-]{1,200}$")]


class KafkaSettings(Tunables):
    servers: str = "127.0.0.1:9092"
    """Brokers to start from, as `host:port`, separated by commas."""

    topic: TopicName = "posts"
    """The topic of posts and control records. Refused records go to `<topic>.dead-letters`."""

    partitions: int = Field(4, ge=1)
    """Partitions of the topic, if Groundswell is the one to create it."""

    retention_gigabytes: int = Field(100, ge=1)
    """How much of the topic Kafka keeps, in gigabytes, if Groundswell is the one to create it."""

    disorder_seconds: int = Field(5, ge=0, le=3600)
    """How far out of order a post may be, in seconds, and still count at its own time. Boards
    wait this long."""

    grace_seconds: int = Field(300, ge=10, le=86_400)
    """How far a post's own time may be from the stream's, in seconds. Within this it counts on
    arrival; beyond it, it is a dead letter."""

    idle_seconds: int = Field(60, ge=1)
    """Seconds of silence after which a partition no longer holds time back."""

    security_protocol: Literal["PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"] = "PLAINTEXT"
    """How to connect to the brokers."""

    sasl_mechanism: Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"] = "PLAIN"
    """How to sign in, under a SASL protocol."""

    username: str = ""
    """The SASL user."""

    password: SecretStr = SecretStr("")
    """The SASL password."""

    ca_file: Path | None = None
    """A PEM file of the authorities to trust for TLS, in place of the system's."""

    certificate_file: Path | None = None
    """A PEM file with the client's PKCS#8 key and its certificate chain, for mutual TLS."""

    properties: dict[str, str] = Field(default_factory=dict)
    """Further settings of Kafka's Java consumer, passed to the job's source as they are."""

    @property
    def dead_letter_topic(self) -> str:
        return f"{self.topic}.dead-letters"
