"""One region's candidates and stories, and how they change from tick to tick."""

from operator import itemgetter

from msgspec import Struct, field

from udfs.evidence.gallery import Gallery
from udfs.evidence.sample import Sample
from udfs.ranking import admission, grouping, naming
from udfs.ranking.assessor import Assessor
from udfs.ranking.board import Status, Trend
from udfs.ranking.candidate import Candidate
from udfs.ranking.habits import Habits
from udfs.ranking.labels import Sort
from udfs.ranking.reading import Reading
from udfs.ranking.story import Story

_MOST_RISING = 2_000


class Region(Struct):
    is_warm: bool = False
    candidates: dict[int, Candidate] = {}
    stories: dict[int, Story] = {}
    stories_begun: int = 0
    habits: Habits = field(default_factory=Habits)
    ended: list[Trend] = []  # Since the last board.
    last_empty: Status | None = None  # The status of the last board, if that had nothing on it.

    def read(self, reading: Reading, gallery: Gallery, half_life: float) -> bool:
        """Says whether the reading is of a surge that has just begun or grown."""
        candidate = self.candidates.get(reading.topic)
        if candidate is None:
            if len(self.candidates) >= _MOST_RISING and not reading.until:
                return False
            candidate = Candidate(reading.topic, reading, Sample(gallery))
            self.candidates[reading.topic] = candidate
        candidate.read(reading, half_life)
        return bool(reading.until) and candidate.sample.stirred == reading.tick

    def members(self, story: Story) -> list[Candidate]:
        return [self.candidates[topic] for topic in story.topics]

    def expire(self, tick: int) -> None:
        for candidate in [c for c in self.candidates.values() if c.forgotten_at <= tick]:
            self._leave(candidate)
            del self.candidates[candidate.topic]

    def regroup(self, topics: set[int], tick: int, assessor: Assessor, half_life: float) -> None:
        """Assess those of `topics` that are candidates, and find each surging one its story."""
        heard_of = map(self.candidates.__getitem__, sorted(topics & self.candidates.keys()))
        changed = [candidate for candidate in heard_of if assessor.is_due(candidate, tick)]
        to_check = [c for c in changed if c.story and c.sample.has_much_news]
        for candidate in changed:
            verdict = candidate.verdict
            assessor.assess(candidate, tick)
            if candidate.story and candidate.verdict != verdict:
                to_check.append(candidate)
        for candidate in to_check:
            self._check_membership(candidate, tick, assessor)
        loose = [c for c in changed if not c.story and not admission.bar_to_joining(c, assessor)]
        for candidate in sorted(loose, key=lambda c: -c.merit(tick, half_life)):
            self._place(candidate, tick, assessor, half_life)
        for story in list(self.stories.values()):
            if story.has_news and story.number in self.stories:
                self._merge_or_name(story, tick, assessor)

    def closest_story(self, candidate: Candidate) -> Story | None:
        closest, best = None, grouping.JOINS_AT
        said = candidate.sample.companions(0)
        for story in self.stories.values():
            is_open = story.is_held == candidate.is_held and story.number != candidate.story
            if is_open and self._may_be_kin(candidate, said, story):
                closest, best = max(
                    (closest, best), (story, self._kinship(candidate, story)), key=itemgetter(1)
                )
        return closest

    def _may_be_kin(self, candidate: Candidate, said: set[int], story: Story) -> bool:
        """A quick look that rules out most pairs."""
        lead = self.candidates[story.lead]
        return (
            not said.isdisjoint(story.topics)
            or grouping.is_variant(candidate, lead)
            or grouping.were_one_story(candidate, lead)
            or abs(candidate.surged - lead.grew) <= grouping.SAME_MOMENT
        )

    def _kinship(self, candidate: Candidate, story: Story) -> float:
        own = self.stories.get(candidate.story)
        name = own.name if own and own.lead == candidate.topic else ""
        if grouping.is_abbreviation(name or candidate.label.spellings[0], story.name):
            return 1.0
        return grouping.kinship(candidate, self.candidates[story.lead], self.members(story))

    def _check_membership(self, candidate: Candidate, tick: int, assessor: Assessor) -> None:
        if not (story := self.stories.get(candidate.story)):
            return
        is_lead = story.lead == candidate.topic
        story.has_news |= is_lead
        fits = candidate.is_held == story.is_held and not admission.bar_to_joining(
            candidate, assessor
        )
        has_resurged = candidate.surprised > candidate.surged + grouping.SAME_MOMENT
        if not fits:
            self._leave(candidate)
            candidate.surprised = tick  # It may move to or from the holds.
        elif not is_lead and has_resurged and self._kinship(candidate, story) < grouping.LEAVES_AT:
            self._leave(candidate)  # This time it is for another reason.

    def _place(self, candidate: Candidate, tick: int, assessor: Assessor, half_life: float) -> None:
        if story := self.closest_story(candidate):
            lead = self.candidates[story.lead]
            if story.is_young(tick) and admission.leads_better(candidate, lead, tick, half_life):
                story.lead, story.name, story.has_news = candidate.topic, "", True
        elif not admission.bar_to_leading(candidate, self.candidates, tick, assessor):
            self.stories_begun += 1
            story = Story(self.stories_begun, candidate.topic, tick, candidate.is_held)
            self.stories[story.number] = story
        if story:
            story.admit(candidate)

    def _leave(self, candidate: Candidate) -> None:
        if story := self.stories.get(candidate.story):
            if story.lead == candidate.topic:
                self._end(story)
            else:
                story.dismiss(candidate)

    def _end(self, story: Story) -> None:
        for member in self.members(story):
            member.story, member.former_story = 0, story.number
            member.sample.wake()
            if member.label.sort > Sort.COMMON or member.topic == story.lead:
                self.habits.note(member.topic, story.started, member.top)
        if story.shown and not story.is_held:
            self.ended.append(story.shown)
        del self.stories[story.number]

    def _merge_or_name(self, story: Story, tick: int, assessor: Assessor) -> None:
        lead = self.candidates[story.lead]
        # Early samples are small, so two stories may yet prove to be one.
        is_unsettled = story.is_young(tick) or not lead.label.is_name
        other = self.closest_story(lead) if is_unsettled else None
        if other and other.name and self.candidates[other.lead].label.is_name >= lead.label.is_name:
            self._merge(story, other)
        elif story.is_young(tick) or not story.name:
            gloss = assessor.gloss(lead, tick)
            witnesses = assessor.spokespeople(lead)
            name = naming.whole_name(lead.topic, lead.label, witnesses, gloss.parse)
            story.name = name if len(name) >= len(story.name) else story.name
            story.entity, story.category = gloss.parse.entity, gloss.category

    def _merge(self, story: Story, other: Story) -> None:
        """The older of the two lives on, under the better lead."""
        older, newer = sorted((story, other), key=lambda s: s.number)
        keys = [
            (self.candidates[s.lead].label.is_name, self.candidates[s.lead].top)
            for s in (older, newer)
        ]
        if newer.name and (keys[1] > keys[0] or not older.name):
            older.lead, older.name = newer.lead, newer.name
            older.entity, older.category = newer.entity, newer.category
        members = self.members(newer)
        self._end(newer)
        for member in members:
            older.admit(member)
        older.has_news = True
