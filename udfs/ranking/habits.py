"""A region's past surges, which tell a habit from news."""

from msgspec import Struct

from udfs.clock import DAY, HOUR, WEEK
from udfs.ranking.candidate import Candidate

_MOST_TOPICS = 2_000
_SAME_TIME = 90 * HOUR // 60
_FAR_BEYOND_HABIT = 4


class Habits(Struct):
    # For each topic, least lately surging first: the tick and the peak of each of its surges.
    surges: dict[int, list[tuple[int, float]]] = {}

    def note(self, topic: int, started: int, peak: float) -> None:
        past = [
            surge for surge in self.surges.pop(topic, []) if started - surge[0] < 8 * WEEK + DAY
        ]
        self.surges[topic] = [*past[-63:], (started, peak)]
        if len(self.surges) > _MOST_TOPICS:
            self._make_room()

    def is_recurring(self, lead: Candidate, started: int) -> bool:
        """At this time on 3 of the last 7 days or in 3 of the last 8 weeks, and about as big."""
        past = self.surges.get(lead.topic, [])
        for period, periods in ((DAY, 7), (WEEK, 8)):
            peaks: dict[int, float] = {}
            for then, peak in past:
                ago, off = divmod(started - then + _SAME_TIME, period)
                if 1 <= ago <= periods and off <= 2 * _SAME_TIME:
                    peaks[ago] = max(peak, peaks.get(ago, 0))
            if len(peaks) >= 3:
                return lead.top < _FAR_BEYOND_HABIT * max(peaks.values())
        # A daily habit soon joins the baseline, and then its surges go unlisted and unnoted.
        return lead.reading.habit_days >= 3

    def _make_room(self) -> None:
        """One-off topics go first, so that a busy week does not push out a weekly habit."""
        by_worth = sorted(self.surges, key=lambda topic: len(self.surges[topic]) > 1)
        for topic in by_worth[: _MOST_TOPICS // 10]:
            del self.surges[topic]
