"""Where the cluster is, and where the job keeps its state."""

from platformdirs import user_data_path
from pydantic import Field

from udfs.tunables import Tunables


class FlinkSettings(Tunables):
    url: str = Field("http://127.0.0.1:8081", pattern=r"^https?://[^/@]+:\d+/?$")
    """The JobManager's REST address."""

    parallelism: int = Field(1, ge=1)
    """Slots that the job takes: at most `counting.shards`, and best a divisor of it."""

    state: str = Field(default_factory=lambda: str(user_data_path("groundswell") / "state"))
    """Where checkpoints and savepoints go: a folder that every machine of the cluster has, or a URL
    such as `s3://bucket/path`. By default, `state` in the user's data folder."""
