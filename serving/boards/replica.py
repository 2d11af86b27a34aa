"""A copy of the boards in Redis, which outlives Redis and never goes back in time."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from sinks.redis.boards import BoardReader, Stamp

# The job sends lost boards again within a minute. One that it has not sent by then is no more.
RESEND_SECONDS = 90


@dataclass(frozen=True, slots=True)
class Copy:
    packed: bytes
    stamp: Stamp
    as_of: int  # The later of the board's own time and its shard's.
    is_lost: bool = False  # Redis no longer has it.


@dataclass(frozen=True)
class Replica:
    copies: dict[str, Copy] = field(default_factory=dict)  # By region.
    as_of: int | None = None  # The latest time that the job has spoken of.

    @cached_property
    def is_live(self) -> bool:
        return all(copy.stamp.live for copy in self.copies.values())

    def caught_up(self, reader: BoardReader) -> Replica:
        # Shards are written after their boards and read before them, so they never claim too much.
        shards = reader.shards()
        stamps = {
            region: stamp
            for region, stamp in reader.stamps().items()
            if not self._is_behind(region, stamp)
        }
        fresh = reader.packed_boards([r for r, stamp in stamps.items() if self._lacks(r, stamp)])
        copies = {
            region: replace(copy, is_lost=True)
            for region, copy in self.copies.items()
            if shards.get(copy.stamp.shard, 0) < copy.as_of + RESEND_SECONDS
        }
        for region, stamp in stamps.items():
            old = self.copies.get(region)
            if packed := fresh.get(region) or (old and old.packed):
                served = old.as_of if old and stamp.live else 0
                as_of = max(stamp.as_of, shards.get(stamp.shard, 0), served)
                copies[region] = Copy(packed, stamp, as_of)
        times = [*shards.values(), *(copy.as_of for copy in copies.values())]
        return Replica(copies, max(times, default=self.as_of))

    def _is_behind(self, region: str, stamp: Stamp) -> bool:
        """After a failover, Redis can hold an older board than the one that was last served."""
        old = self.copies.get(region)
        return old is not None and stamp.live and stamp.as_of < old.stamp.as_of

    def _lacks(self, region: str, stamp: Stamp) -> bool:
        old = self.copies.get(region)
        return old is None or old.is_lost or old.stamp != stamp
