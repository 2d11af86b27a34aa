"""Settings of counting: table `[counting]`. They shape saved state, which refuses other values."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from udfs.errors import UserError
from udfs.tunables import Tunables


def _power_of_two(size: int) -> int:
    if size < 8 or size.bit_count() != 1:
        raise ValueError("must be a power of two, 8 or more")
    return size


Size = Annotated[int, AfterValidator(_power_of_two)]


class CountingSettings(Tunables):
    shards: int = Field(default=8, ge=1, le=256)
    """Keys that each step's state is divided under: the most subtasks that can share its work."""
    rows: Size = 2**15
    """Exact rows in a shard, each for one topic in one region. A row takes 1 KB."""
    sketch_width: Size = 2**15
    """Columns of the world's sketch in a shard. A country has an eighth of that, a city a 32nd."""
    sketch_seeds: tuple[int, ...] = Field(default=(1, 2, 3), min_length=1, max_length=8)
    """A hash seed for each row of a sketch."""
    accounts: Size = 2**17
    """Accounts whose conduct a shard remembers, and half as many as the post ids that it does."""
    voices: Size = 2**20
    """Pairs of account and topic that a shard remembers. Each takes 12 bytes."""
    recent_posts: int = Field(default=30_000, ge=100)
    """Newest posts that a shard keeps as evidence, beside the newest few of each place."""

    def require_same(self, saved: dict[str, Any]) -> None:
        """`saved` is an earlier `model_dump(mode="json")`."""
        now = self.model_dump(mode="json")
        changed = [
            f"counting.{name} is {now.get(name)}, but the saved state was made with {value}"
            for name, value in saved.items()
            if now.get(name) != value
        ]
        if changed:
            raise UserError("settings that would make saved state wrong: " + "; ".join(changed))
