"""From a region's stories to its board: score, type, order and variety."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from udfs.clock import HOUR, MINUTE, end_of
from udfs.places.tree import Places
from udfs.ranking import details, grouping
from udfs.ranking.assessor import Assessor
from udfs.ranking.board import Board, Phase, Status, Trend, TrendType
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import Sort
from udfs.ranking.region import Region
from udfs.ranking.settings import RankingSettings
from udfs.ranking.story import Story
from udfs.topics.languages import board_of
from udfs.trust.campaigns import Verdict

_TOP = 10
_MOST_RISING = 10
_SUSTAINED_AFTER = 2 * HOUR


@dataclass
class Editor:
    places: Places
    settings: RankingSettings
    assessor: Assessor

    @property
    def half_life(self) -> float:
        return self.settings.half_life_minutes * MINUTE

    def board(self, region_id: int, region: Region, tick: int) -> Board:
        woeid, lang = board_of(region_id)
        stories = [s for s in region.stories.values() if s.shown or self._passes(woeid, region, s)]
        trends = {s.number: self._trend(region, s, tick) for s in stories}
        ranked = sorted(stories, key=lambda s: _rank(trends[s.number]))
        size = self.settings.board_size
        listed = self._varied([story for story in ranked if not story.is_held])[:size]
        held = [story for story in ranked if story.is_held][:size]
        shown = {s.number: self._show(region, s, trends[s.number], tick) for s in listed + held}
        for story in stories:
            if story.shown and story.number not in shown:
                region.ended += [] if story.is_held else [story.shown]
                story.shown = None
        ended, region.ended = region.ended, []
        status: Status = "ok" if listed else "quiet" if region.is_warm else "warming_up"
        return Board(
            woeid=woeid,
            lang=lang,
            as_of=end_of(tick),
            status=status,
            trends=[shown[story.number] for story in listed],
            rising=self._rising(region, tick),
            held=[shown[story.number] for story in held],
            ended=ended,
        )

    def _passes(self, woeid: int, region: Region, story: Story) -> bool:
        place, reading = self.places.by_id[woeid], region.candidates[story.lead].reading
        return reading.volume_1h(reading.tick) >= self.settings.hourly_floors.get(place.kind, 0)

    def _show(self, region: Region, story: Story, trend: Trend, tick: int) -> Trend:
        """The trend as it goes out, with its detail if that is new or a minute has passed."""
        if story.shown is None:
            story.listed = tick
        trend.id = f"{story.listed:x}-{story.number:x}"
        trend.started_at = end_of(story.listed)
        detail = None
        if story.has_news or story.shown is None or end_of(tick) % 60 == 0:
            detail = details.describe(story, region.candidates[story.lead], tick, self.assessor)
        story.has_news, trend.context = False, story.context
        story.shown = trend
        return replace(trend, detail=detail)

    def _trend(self, region: Region, story: Story, tick: int) -> Trend:
        lead, members = region.candidates[story.lead], region.members(story)
        if story.has_news or story.has_new_members:
            story.has_new_members = False
            story.aliases = grouping.aliases_of(story.name, lead, members)
        trend = _outline(lead, [m for m in members if grouping.is_variant(m, lead)], tick)
        story.peak_volume_1h = max(story.peak_volume_1h, trend.volume_1h)
        return replace(
            trend,
            name=story.name,
            aliases=story.aliases,
            score=self._score(story, lead, members, tick),
            type=_type(region, story, lead, tick),
            entity=story.entity,
            category=story.category,
            peak_volume_1h=story.peak_volume_1h,
            suspicion=self.assessor.suspicion(lead) if story.is_held else None,
        )

    def _score(self, story: Story, lead: Candidate, members: list[Candidate], tick: int) -> float:
        names = (m for m in members if m is lead or m.label.sort >= Sort.RARE)
        heat = max(member.heat(tick, self.half_life) for member in names)
        freshness = 1 + max(0, 1 - (tick - story.started) / (self.settings.fresh_hours * HOUR))
        bonus = self.settings.category_bonus.get(story.category or "", 1.0)
        return round(heat * max(lead.organic_share, 0.1) * freshness * bonus, 2)

    def _varied(self, ranked: list[Story]) -> list[Story]:
        """Beyond its share of the top, a category waits until the top is full or others run out."""
        top: list[Story] = []
        taken = Counter[str | None]()
        for story in ranked:
            if story.is_recurring or len(top) == _TOP:
                break
            if story.category is None or taken[story.category] < self.settings.per_category:
                taken[story.category] += 1
                top.append(story)
        chosen = {story.number for story in top}
        return top + [story for story in ranked if story.number not in chosen]

    def _rising(self, region: Region, tick: int) -> list[Trend]:
        hopefuls = [c for c in region.candidates.values() if is_rising(c, tick)]
        hopefuls.sort(key=lambda c: (-c.merit(tick, self.half_life), c.topic))
        chosen: list[Candidate] = []
        for hopeful in hopefuls[: 3 * _MOST_RISING]:
            is_repeat = any(grouping.kinship(hopeful, c, []) > grouping.JOINS_AT for c in chosen)
            if not is_repeat and not region.closest_story(hopeful):
                chosen.append(hopeful)
        return [_outline(candidate, [candidate], tick) for candidate in chosen[:_MOST_RISING]]


def is_rising(candidate: Candidate, tick: int) -> bool:
    is_waiting = not candidate.reading.until and tick < candidate.stops_rising_at
    return is_waiting and candidate.label.sort > Sort.MENTION and candidate.verdict == Verdict.CLEAN


def _outline(lead: Candidate, variants: Sequence[Candidate], tick: int) -> Trend:
    """What a topic alone says of its trend."""
    days, sparklines = zip(*(v.reading.volumes(tick) for v in variants), strict=True)
    sparkline = [round(sum(hour)) for hour in zip(*sparklines, strict=True)]
    reading = lead.reading
    return Trend(
        id=f"{lead.topic:x}",
        name=lead.label.spellings[0],
        aliases=lead.label.spellings[1:],
        score=round(reading.strength, 2),
        type="breaking",
        phase=_phase(lead, tick) if reading.until else "rising",
        entity=None,
        category=None,
        context=None,
        lang=lead.label.lang,
        started_at=end_of(lead.grew),
        expires_at=end_of(reading.until or lead.stops_rising_at),
        volume_1h=sparkline[-1],
        volume_24h=max(round(sum(days)), sum(sparkline)),
        peak_volume_1h=sparkline[-1],
        sparkline=sparkline,
        velocity_ratio=round(reading.ratio, 1),
    )


def _rank(trend: Trend) -> tuple[bool, float, str]:
    """A habit never stands above news."""
    return trend.type == "recurring", -trend.score, trend.name


def _type(region: Region, story: Story, lead: Candidate, tick: int) -> TrendType:
    story.is_recurring = region.habits.is_recurring(lead, story.started)
    if story.is_recurring:
        return "recurring"
    return "sustained" if tick - story.started > _SUSTAINED_AFTER else "breaking"


def _phase(lead: Candidate, tick: int) -> Phase:
    pace = max(MINUTE // 2, lead.span // 4)
    if tick - lead.grew <= pace:
        return "rising"
    is_holding = lead.reading.strength >= 0.6 * lead.level and tick - lead.reading.tick <= 2 * pace
    return "peaking" if is_holding else "declining"
