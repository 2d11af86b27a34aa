"""A board made fit to show: moderated, summarised and rendered, once for each change."""

from collections.abc import Mapping
from functools import cached_property
from typing import Self

from msgspec import Raw, Struct, json, msgpack
from msgspec.structs import replace

from serving.boards.stories import Names
from serving.moderation.rules import Rules
from serving.moderation.terms import name_key
from serving.render import render_trend
from serving.settings import ApiSettings
from serving.shapes import Reason, TrendRow
from serving.shelves import Summary
from sinks.redis.boards import region_of
from udfs.ranking.board import Board, Trend

_decode = msgpack.Decoder(Board).decode


class Candidate(Struct, gc=False):
    """A row as personalised boards take it, prepared once for all requests."""

    names: Names
    category: str | None  # Its key.
    row: TrendRow
    encoded: dict[Reason, Raw] = {}

    @classmethod
    def of(cls, row: TrendRow) -> Self:
        return cls(Names.of(row.name, row.aliases), row.category and name_key(row.category), row)

    def json_for(self, reason: Reason) -> Raw:
        """The row with its reason, encoded for the first user who is given it."""
        if reason not in self.encoded:
            self.encoded[reason] = Raw(json.encode(replace(self.row, reason=reason)))
        return self.encoded[reason]


class Entry(Struct, gc=False):
    """A trend that may be shown."""

    trend: Trend
    row: TrendRow
    region: str
    names: Names
    candidate: Candidate


class Editor:
    """One state of the rules and the summaries, and the editions made under it."""

    def __init__(self, rules: Rules, summaries: Mapping[str, Summary], api: ApiSettings) -> None:
        self.rules, self.summaries, self.api = rules, summaries, api
        self._editions: dict[str, tuple[bytes, Edition]] = {}

    def edition(self, region: str, packed: bytes) -> Edition:
        made = self._editions.get(region)
        if made is None or made[0] is not packed:
            made = self._editions[region] = packed, Edition(_decode(packed), self)
        return made[1]


class Edition:
    def __init__(self, board: Board, editor: Editor) -> None:
        self.board = board
        self._rules, self._summaries, self._api = editor.rules, editor.summaries, editor.api

    @cached_property
    def trends(self) -> list[Trend]:
        return self._rules.listed(self.board)

    @cached_property
    def listed(self) -> list[Entry]:
        return list(map(self._entry, self.trends))

    @cached_property
    def rising(self) -> list[Entry]:
        return list(map(self._entry, self._rules.permitted(self.board.rising)))

    @cached_property
    def waiting(self) -> list[Trend]:
        return self._rules.waiting(self.board)

    @cached_property
    def withheld(self) -> Names:
        return Names.joined(Names.of(trend.name, trend.aliases) for trend in self.waiting)

    def _entry(self, trend: Trend) -> Entry:
        row = render_trend(trend, self.board.woeid, self._api)
        summary = self._summaries.get(summary_id(trend, self.board.woeid))
        if summary and not self._rules.hides(summary.text):
            row.context, row.context_source = summary.text, "model"
        elif trend.context and self._rules.hides(trend.context):
            row.context = row.context_source = None
        region, candidate = region_of(self.board.woeid, self.board.lang), Candidate.of(row)
        return Entry(trend, row, region, candidate.names, candidate)


def summary_id(trend: Trend, woeid: int) -> str:
    """One name can be two stories in two places, so each region has its own summary."""
    return f"{woeid} {trend.id}"
