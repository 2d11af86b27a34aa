"""One region's candidates and stories, and how they change from tick to tick."""

from collections import defaultdict

from msgspec import Struct, field

from udfs.evidence.witness import Witness
from udfs.ranking import admission, grouping, naming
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
            if admission.is_surging(candidate, assessor):
                self._place(candidate, tick, assessor, half_life)
        for story in list(self.stories.values()):
            if story.needs_describing and story.number in self.stories:
                self._merge_or_name(story, tick, assessor)

    def _check_membership(self, candidate: Candidate, assessor: Assessor) -> None:
        if not (story := self.stories.get(candidate.story or 0)):
            return
        story.needs_describing = True
        is_surging = admission.is_surging(candidate, assessor)
        if story.lead != candidate.topic:
            is_kin = self._kinship(candidate, story, self.members()) >= grouping.LEAVES_AT
            if not (is_surging and is_kin and admission.may_join(candidate, story)):
                candidate.story = None
        elif not is_surging or candidate.is_held != story.is_held:
            self.end(story)
            candidate.surprised = candidate.reading.tick  # It moves to or from the holds.

    def _kinship(
        self, candidate: Candidate, story: Story, members: dict[int, list[Candidate]]
    ) -> float:
        return grouping.kinship(candidate, self.candidates[story.lead], members[story.number])

    def closest_story(self, candidate: Candidate) -> Story | None:
        """A listed story if there is one that fits, before any held one."""
        members = self.members()
        fits = [
            (not story.is_held, kinship, story.number)
            for story in self.stories.values()
            if story.number != candidate.story and admission.may_join(candidate, story)
            if (kinship := self._kinship(candidate, story, members)) > grouping.JOINS_AT
        ]
        return self.stories[max(fits)[-1]] if fits else None

    def _place(self, candidate: Candidate, tick: int, assessor: Assessor, half_life: float) -> None:
        if story := self.closest_story(candidate):
            candidate.story, story.needs_describing = story.number, True
            lead = self.candidates[story.lead]
            if story.is_young(tick) and admission.leads_better(candidate, lead, tick, half_life):
                story.lead, story.name = candidate.topic, ""
        elif admission.bar_to_leading(candidate, tick, assessor) is None:
            self.stories_begun += 1
            candidate.story = self.stories_begun
            self.stories[candidate.story] = Story(
                candidate.story, candidate.topic, tick, candidate.is_held
            )

    def _merge_or_name(self, story: Story, tick: int, assessor: Assessor) -> None:
        lead = self.candidates[story.lead]
        # Early samples are small, so two stories may yet prove to be one.
        other = self.closest_story(lead) if story.is_young(tick) or not lead.is_name else None
        if other and self.candidates[other.lead].is_name >= lead.is_name:
            self._absorb(story, other)
        elif story.is_young(tick) or not story.name:
            assert lead.label is not None
            gloss = assessor.gloss(lead, tick)
            witnesses = lead.untainted() or list(lead.witnesses.values())
            name = naming.whole_name(lead.topic, lead.label, witnesses, gloss.parse)
            story.name = name if len(name) >= len(story.name) else story.name
            story.entity, story.category = gloss.parse.entity, gloss.category

    def _absorb(self, story: Story, into: Story) -> None:
        """The older of two stories lives on, under the better lead."""
        one, other = self.candidates[story.lead], self.candidates[into.lead]
        if one.is_held == other.is_held and story.number < into.number:
            if other.is_name > one.is_name or other.top > one.top:
                story.lead, story.name = other.topic, into.name
            story, into = into, story
        members = self.members()[story.number]
        self.end(story)
        for member in members:
            member.story = into.number if admission.may_join(member, into) else None
        into.needs_describing = True
