"""History that ClickHouse has not yet taken. It is checkpointed, so a crash loses none."""

from jobs.publish.courier import Load
from jobs.publish.state import ByteMap, Progress, pack, unpack
from sinks.history.rows import Rows

LOAD_BYTES = 4 << 20


class Outbox:
    """One shard's queue. It updates `progress`, which the caller saves."""

    def __init__(self, entries: ByteMap, progress: Progress) -> None:
        self._entries = entries
        self._progress = progress

    def __len__(self) -> int:
        return self._progress.next_entry - self._progress.first_entry

    def add(self, rows: Rows) -> None:
        packed = pack(rows)
        self._entries.put(str(self._progress.next_entry), packed)
        self._progress.next_entry += 1
        self._progress.outbox_bytes += len(packed)

    def load(self) -> Load:
        """The oldest entries, which stay here until they are known to be delivered."""
        end, size, parts = self._progress.first_entry, 0, []
        while end < self._progress.next_entry and size < LOAD_BYTES:
            packed = self._entry(end)
            parts.append(unpack(packed, Rows))
            end, size = end + 1, size + len(packed)
        return Load(end, Rows.joined(parts))

    def forget_before(self, end: int) -> None:
        while self._progress.first_entry < end:
            self._forget_oldest()

    def shed(self, limit_bytes: float) -> int:
        """Drop the oldest entries that do not fit, and count them."""
        before = len(self)
        while self._progress.outbox_bytes > limit_bytes:
            self._forget_oldest()
        return before - len(self)

    def _forget_oldest(self) -> None:
        self._progress.outbox_bytes -= len(self._entry(self._progress.first_entry))
        self._entries.remove(str(self._progress.first_entry))
        self._progress.first_entry += 1

    def _entry(self, number: int) -> bytes:
        packed = self._entries.get(str(number))
        assert packed
        return packed
