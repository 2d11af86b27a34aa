"""Where Redis is."""

from pydantic import Field, SecretStr

from udfs.tunables import Tunables


class RedisSettings(Tunables):
    url: str = Field(default="redis://127.0.0.1:6379", pattern="^(rediss?|unix)://", repr=False)
    """The server. `rediss://` is TLS; add `?ssl_ca_certs=FILE` for a private authority."""

    password: SecretStr | None = None
    """Its password, where the URL does not carry one."""

    cluster: bool = False
    """Whether `url` is a node of a Redis Cluster."""

    prefix: str = Field(default="groundswell", pattern=r"^[\w.:-]+$")
    """The start of every key, so that several installations can share one Redis."""

    timeout_seconds: float = Field(default=2, gt=0)
    """How long to wait for a connection, or for a reply."""
