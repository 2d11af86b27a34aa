"""Where history is kept, and for how long."""

from pathlib import Path

from platformdirs import user_data_path
from pydantic import Field, SecretStr

from udfs.errors import UserError
from udfs.tunables import Tunables


class HistorySettings(Tunables):
    url: str | None = Field(None, pattern="^clickhouses?://", repr=False)
    """A ClickHouse server's native port: `clickhouse://user@host:9000`, or `clickhouses://` for
    TLS. Without one, history is embedded, in `folder`."""

    password: SecretStr | None = None
    """Its password, where the URL does not carry one."""

    database: str = Field("groundswell", pattern=r"^[A-Za-z_][A-Za-z0-9_]*$")
    """The database. It is created if it is missing."""

    folder: Path = Field(default_factory=lambda: user_data_path("groundswell") / "history")
    """Where embedded history is kept. By default, `history` in the user's data folder."""

    snapshot_days: int = Field(90, ge=1)
    """Days of minute snapshots to keep, counted back from the newest. Whole months are dropped."""

    episode_days: int = Field(3650, ge=1)
    """Days of episodes to keep, likewise."""

    flush_seconds: float = Field(10, gt=0)
    """Seconds between the job's inserts."""

    outbox_megabytes: float = Field(2048, gt=0)
    """How much history may wait in the job's state while ClickHouse is away, in megabytes. Past
    this the oldest is dropped, and a backfill brings it back."""

    def require_server(self) -> None:
        if not self.url:
            raise UserError(
                "a job on a cluster needs a ClickHouse server: set history.url. Embedded history "
                "would be scattered over the cluster's machines; for one machine, use `up`"
            )
