"""Everything that may be shown at one moment. Every route reads boards through this alone."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec import UNSET

from serving.boards.edition import Edition, Editor, Entry
from serving.boards.replica import Replica
from serving.boards.stories import Names
from serving.moderation.terms import name_key
from serving.render import location, render_activity
from serving.shapes import TrendRow, moment
from serving.shelves import Signal
from sinks.redis.boards import region_of
from udfs.places.tree import WORLD, Places
from udfs.ranking.board import Activity, Status, Trend
from udfs.topics.spelling import key_of

MEMO_LIMIT = 4096

_topic_key = lru_cache(maxsize=1 << 16)(key_of)


class Listing(NamedTuple):
    entries: list[Entry]
    status: Status
    filled_from: int | None


@dataclass(frozen=True)
class Snapshot:
    now: float
    replica: Replica
    editor: Editor
    signals: Mapping[str, Signal]
    activity: Mapping[int, Activity]
    redis_is_up: bool
    places: Places
    memo: dict[Hashable, Any] = field(default_factory=dict)

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        """What `make` gives, worked out once for this snapshot."""
        if (made := self.memo.get(key)) is None:
            made = make()
            self.keep(key, made)
        return made

    def keep(self, key: Hashable, value: object) -> None:
        if len(self.memo) < MEMO_LIMIT:
            self.memo[key] = value

    def heading(self, woeid: int) -> dict[str, Any]:
        """The fields of a `Heading`."""
        return self.once(("heading", woeid), lambda: self._heading(woeid))

    def listing(self, woeid: int, lang: str | None = None) -> Listing:
        """A region's board, whole. A quiet part of a country is filled from the country's."""
        return self.once(("listing", woeid, lang), lambda: self._listing(woeid, lang))

    def listed(self, woeid: int, lang: str | None = None) -> list[Entry]:
        return self._current(woeid, lang, lambda edition: edition.listed)

    def rising(self, woeid: int, lang: str | None = None) -> list[Entry]:
        return self._current(woeid, lang, lambda edition: edition.rising)

    def active(self, name: str, woeid: int) -> TrendRow | None:
        """A topic that is busy in the world, surging or not, if `woeid` may show it."""
        activity = self.activity.get(_topic_key(name))
        if not activity or self.heading(WORLD)["stale"] or self.editor.rules.hides(name):
            return None
        if any(name_key(name) in self.withheld(r).telling for r in self.places.lineage(woeid)):
            return None
        return render_activity(name, activity, self.editor.api)

    def withheld(self, woeid: int) -> Names:
        """The stories that wait for a moderator in a region."""
        edition = self.edition(woeid)
        return edition.withheld if edition else Names.joined([])

    def edition(self, woeid: int, lang: str | None = None) -> Edition | None:
        copy = self.replica.copies.get(region := region_of(woeid, lang))
        return self.editor.edition(region, copy.packed) if copy else None

    def editions(self) -> Iterator[Edition]:
        for region, copy in self.replica.copies.items():
            yield self.editor.edition(region, copy.packed)

    def languages(self, woeid: int) -> list[str]:
        """Those that have a board of their own in a region."""
        prefix = region_of(woeid)
        regions = (region for region in self.replica.copies if region.startswith(prefix))
        return [lang for region in regions if (lang := region.removeprefix(prefix))]

    def is_current(self, trend: Trend) -> bool:
        """With the job down, or no posts arriving, live trends still leave when they are due."""
        return trend.expires_at > self.now or not self.replica.is_live

    def _heading(self, woeid: int) -> dict[str, Any]:
        copy = self.replica.copies.get(region_of(woeid))
        as_of = copy.as_of if copy else self.replica.as_of or self.now
        is_old = self.replica.is_live and self.now - as_of > self.editor.api.stale_seconds
        return {
            "as_of": moment(as_of),
            "location": location(woeid, self.places),
            "stale": is_old or not self.redis_is_up or bool(copy and copy.is_lost),
            "source": "live" if self.replica.is_live else "archive",
            "notice": self.editor.api.notice or UNSET,
        }

    def _listing(self, woeid: int, lang: str | None) -> Listing:
        own = self.listed(woeid, lang)
        status = "ok" if own else self._why_empty(woeid)
        below_world = self.places.lineage(woeid)[:-1]
        if len(below_world) > 1 and len(own) < self.editor.api.fill_below:
            country = below_world[-1]
            if more := self._additions(woeid, own, self.listed(country, lang)):
                return Listing(own + more, status, country)
        return Listing(own, status, None)

    def _why_empty(self, woeid: int) -> Status:
        if edition := self.edition(woeid):
            return "warming_up" if edition.board.status == "warming_up" else "quiet"
        return "warming_up" if self.replica.as_of is None else "quiet"

    def _current(
        self, woeid: int, lang: str | None, part: Callable[[Edition], list[Entry]]
    ) -> list[Entry]:
        def entries(edition: Edition | None) -> list[Entry]:
            return [e for e in part(edition) if self.is_current(e.trend)] if edition else []

        own = entries(self.edition(woeid))
        if lang is None:
            return own
        own = [entry for entry in own if entry.trend.lang == lang]
        more = self._additions(woeid, own, entries(self.edition(woeid, lang)))
        return sorted(own + more, key=lambda entry: -entry.trend.score) if more else own

    def _additions(self, woeid: int, own: list[Entry], others: Iterable[Entry]) -> list[Entry]:
        """Those of another board's entries that this region neither shows nor holds."""
        taken = Names.joined([self.withheld(woeid), *(entry.names for entry in own)])
        return [entry for entry in others if not taken.overlaps(entry.names)]
