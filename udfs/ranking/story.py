"""A story: topics that surge in the same posts, shown as one trend."""

from msgspec import Struct

from udfs.clock import MINUTE
from udfs.ranking.board import Detail, Trend
from udfs.ranking.candidate import Candidate

SETTLES_AFTER = 2 * MINUTE  # From then on its name stays.


class Story(Struct):
    number: int
    lead: int  # The topic that names it, and whose counts it shows.
    started: int
    is_held: bool
    topics: list[int] = []
    listed: int = 0  # When its present episode began.
    is_recurring: bool = False
    name: str = ""
    entity: str | None = None
    category: str | None = None
    aliases: list[str] = []
    has_news: bool = True  # Its lead's sample has changed since it was last shown.
    has_new_members: bool = True
    context: str | None = None
    context_post: int = 0
    peak_volume_1h: int = 0
    series_start: int = 0  # In minutes since the epoch.
    observed: list[int] = []
    expected: list[float] = []
    detail: Detail | None = None  # The part of it that comes from the sample.
    shown: Trend | None = None  # As it stood on the last board, without its detail.

    def is_young(self, tick: int) -> bool:
        return tick - self.started < SETTLES_AFTER

    def admit(self, candidate: Candidate) -> None:
        self.topics.append(candidate.topic)
        candidate.story, self.has_new_members = self.number, True

    def dismiss(self, candidate: Candidate) -> None:
        self.topics.remove(candidate.topic)
        candidate.story, self.has_new_members = 0, True
