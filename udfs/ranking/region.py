"""One region's candidates and stories, and how they change from tick to tick."""

from collections import defaultdict

from msgspec import Struct, field

from udfs.clock import MINUTE
from udfs.evidence.witness import Witness
from udfs.ranking import grouping, naming
from udfs.ranking.assessor import Assessor
from udfs.ranking.board import Status, Trend
from udfs.ranking.candidate import Candidate
from udfs.ranking.habits import Habits
from udfs.ranking.labels import Sort
from udfs.ranking.reading import Reading
from udfs.ranking.story import Story

_MOST_CANDIDATES = 2_000
_REMOVED_FROM_SAMPLE = 1_000  # More news than any sample has posts: assess it at once.


class Region(Struct):
    is_warm: bool = False
    candidates: dict[int, Candidate] = {}
    stories: dict[int, Story] = {}
    stories_begun: int = 0
    habits: Habits = field(default_factory=Habits)
    ended: list[Trend] = []  # Since the last board.
    last_empty: Status | None = None  # The status of the last board, if that had nothing on it.

    def read(self, reading: Reading, half_life: float) -> None:
        candidate = self.candidates.get(reading.topic)
        if candidate is None:
            if len(self.candidates) >= _MOST_CANDIDATES and not reading.until:
                return
            candidate = self.candidates[reading.topic] = Candidate(reading)
        candidate.read(reading, half_life)

    def hear(self, witness: Witness, topics: list[int]) -> None:
        for topic in topics:
            if candidate := self.candidates.get(topic):
                candidate.hear(witness)

    def remove(self, removals: dict[int, int]) -> bool:
        """Apply removals, given as the tick of each key. Says whether any was of a witness."""
        found = False
        for candidate in self.candidates.values():
            for witness in candidate.witnesses.values():
                for key in removals.keys() & witness.removal_keys():
                    witness.remove(key, removals[key])
                    candidate.news, found = _REMOVED_FROM_SAMPLE, True
        return found

    def members(self) -> dict[int, list[Candidate]]:
        by_story = defaultdict(list)
        for candidate in self.candidates.values():
            if candidate.story is not None:
                by_story[candidate.story].append(candidate)
        return by_story

    def expire(self, tick: int) -> None:
        over = [c for c in self.candidates.values() if c.forgotten_at <= tick]
        for candidate in over:
            if story := self._led_by(candidate):
                self.end(story)
        for candidate in over:
            del self.candidates[candidate.topic]

    def end(self, story: Story) -> None:
        for member in self.members()[story.number]:
            member.story = None
            if member.sort > Sort.COMMON or member.topic == story.lead:
                self.habits.note(member.topic, story.started, member.top)
        if story.shown and not story.is_held:
            self.ended.append(story.shown)
        del self.stories[story.number]

    def _led_by(self, candidate: Candidate) -> Story | None:
        story = self.stories.get(candidate.story or 0)
        return story if story and story.lead == candidate.topic else None

    def regroup(self, tick: int, assessor: Assessor, half_life: float) -> None:
        """Assess the candidates that have news, and find each surging one its story."""
        changed = [c for c in self.candidates.values() if c.needs_assessing()]
        for candidate in changed:
            assessor.assess(candidate, tick)
        for candidate in changed:
            self._check_membership(candidate, assessor)
        just_surged = (c for c in self.candidates.values() if c.surprised == tick)
        loose = {c.topic: c for c in (*changed, *just_surged) if c.story is None}
        for candidate in sorted(loose.values(), key=lambda c: (-c.merit(tick, half_life), c.topic)):
            if _is_surging(candidate, assessor):
                self._place(candidate, tick, assessor, half_life)
        for story in list(self.stories.values()):
            if story.needs_describing:
                self._merge_or_name(story, tick, assessor)

    def _check_membership(self, candidate: Candidate, assessor: Assessor) -> None:
        if not (story := self.stories.get(candidate.story or 0)):
            return
        story.needs_describing = True
        fits = candidate.is_held == story.is_held and _is_surging(candidate, assessor)
        if story.lead == candidate.topic:
            if not fits:
                self.end(story)
                candidate.surprised = candidate.reading.tick  # It moves to or from the holds.
        elif not fits or self.kinship(candidate, story) < grouping.LEAVES_AT:
            candidate.story = None

    def kinship(self, candidate: Candidate, story: Story) -> float:
        members = [c for c in self.candidates.values() if c.story == story.number]
        return grouping.kinship(candidate, self.candidates[story.lead], members)

    def closest_story(self, candidate: Candidate) -> Story | None:
        members = self.members()
        closest, best = None, grouping.JOINS_AT
        for story in self.stories.values():
            if story.is_held == candidate.is_held and story.number != candidate.story:
                lead = self.candidates[story.lead]
                if (kinship := grouping.kinship(candidate, lead, members[story.number])) > best:
                    closest, best = story, kinship
        return closest

    def _place(self, candidate: Candidate, tick: int, assessor: Assessor, half_life: float) -> None:
        if story := self.closest_story(candidate):
            candidate.story, story.needs_describing = story.number, True
            lead = self.candidates[story.lead]
            is_better = candidate.merit(tick, half_life) > 1.2 * lead.merit(tick, half_life)
            if story.is_young(tick) and is_better and candidate.sort > Sort.COMMON:
                story.lead, story.name = candidate.topic, ""
        elif _can_lead(candidate, tick, assessor):
            self.stories_begun += 1
            candidate.story = self.stories_begun
            self.stories[candidate.story] = Story(
                candidate.story, candidate.topic, tick, candidate.is_held
            )

    def _merge_or_name(self, story: Story, tick: int, assessor: Assessor) -> None:
        lead = self.candidates[story.lead]
        # Early samples are small, so two young stories may yet prove to be one.
        other = (
            self.closest_story(lead) if story.is_young(tick) or lead.sort <= Sort.COMMON else None
        )
        if other and self.candidates[other.lead].sort >= min(lead.sort, Sort.TAG):
            members = self.members()[story.number]
            self.end(story)
            for member in members:
                member.story = other.number
            other.needs_describing = True
        elif story.is_young(tick) or not story.name:
            assert lead.label is not None
            gloss = assessor.gloss(lead, tick)
            witnesses = lead.untainted() or list(lead.witnesses.values())
            story.name = naming.whole_name(lead.topic, lead.label, witnesses, gloss.parse)
            story.entity, story.category = gloss.parse.entity, gloss.category


def _is_surging(candidate: Candidate, assessor: Assessor) -> bool:
    """By the count, and by enough distinct accounts whose posts are still there."""
    accounts = len(candidate.witnesses if candidate.is_held else candidate.standing())
    enough = max(assessor.scoring.min_accounts, 0.3 * len(candidate.witnesses))
    return bool(candidate.reading.until and candidate.label and accounts >= enough)


def _can_lead(candidate: Candidate, tick: int, assessor: Assessor) -> bool:
    """An everyday word needs more: to be a noun, and to surge twice as surely."""
    if candidate.sort == Sort.UNFIT or tick - candidate.surprised > max(2 * MINUTE, candidate.span):
        return False
    if candidate.sort > Sort.COMMON:
        return True
    return candidate.reading.surprise >= 2 and assessor.gloss(candidate, tick).parse.is_noun
