"""Looks at a candidate's posts: what to call it, and what to make of it. One serves a shard."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from msgspec import Struct

from udfs.clock import DAY, HOUR
from udfs.evidence.panel import Panel
from udfs.ranking import naming
from udfs.ranking.board import Suspicion
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import label
from udfs.ranking.naming import Gloss
from udfs.scoring.settings import ScoringSettings
from udfs.scoring.watch import SAMPLE_LIFE
from udfs.topics.spelling import fold
from udfs.trust import campaigns, signals
from udfs.trust.court import Case, Court

_MOST_GLOSSES = 5_000


class Notes(Struct):
    glosses: dict[int, Gloss] = {}  # Oldest first.
    cleared: dict[str, int] = {}  # Folded names, with when a moderator cleared them.


@dataclass
class Assessor:
    court: Court
    scoring: ScoringSettings
    model: Path
    notes: Notes = field(default_factory=Notes)

    def case(self, candidate: Candidate) -> Case:
        return self.court.case(candidate.topic, candidate.forgotten_at)

    def is_due(self, candidate: Candidate, tick: int) -> bool:
        is_resting = candidate.sample.is_resting(tick)
        return not is_resting or candidate.verdict != self.court.verdict(candidate.topic)

    def assess(self, candidate: Candidate, tick: int) -> None:
        sample, case = candidate.sample, self.case(candidate)
        if len(sample) < self.scoring.rising_at * self.scoring.min_accounts:
            return
        if case.is_vouched:
            sample.rest(tick)
        if sample.has_much_news:
            sample.news = 0
            sample.thin_out(tick - 2 * max(SAMPLE_LIFE, candidate.span))
            candidate.label = label(candidate.topic, self.spokespeople(candidate))
        if tick - self.notes.cleared.get(candidate.label.stem, -DAY) < DAY:
            self.court.pardon(candidate.topic, tick)
        candidate.verdict = case.verdict
        if case.evidence:
            is_whole = case.is_pardoned or candidate.is_held
            candidate.organic_share = 1.0 if is_whole else case.evidence.organic_share

    def spokespeople(self, candidate: Candidate) -> Panel:
        """Those whose wording names a topic: not the suspect accounts, if enough are left."""
        evidence = self.case(candidate).evidence
        people = candidate.sample.standing().without(evidence.tainted if evidence else [])
        return people if len(people) >= self.scoring.min_accounts else candidate.sample

    def people(self, candidate: Candidate, tick: int) -> Panel:
        """The witnesses that still stand, and show no trait of a campaign if there are any such."""
        standing = candidate.sample.standing()
        if not standing or candidate.is_held:
            return standing
        ring = self.court.in_ring_before(candidate.surged)
        tainted = signals.gather(standing.facts(), tick, ring, is_worldwide=False).tainted
        return standing.without(tainted) or standing

    def organic_accounts(self, candidate: Candidate) -> int:
        evidence = self.case(candidate).evidence
        return evidence.organic if evidence else 0

    def suspicion(self, candidate: Candidate) -> Suspicion | None:
        evidence = self.case(candidate).evidence
        return campaigns.suspicion_of(evidence.signals, self.court.settings) if evidence else None

    def gloss(self, candidate: Candidate, tick: int) -> Gloss:
        glosses = self.notes.glosses
        witnesses = self.spokespeople(candidate)
        known = glosses.get(candidate.topic)
        if known and tick - known.tick < HOUR and len(witnesses) < 3 * known.witnesses:
            return known
        made = naming.gloss(candidate.topic, candidate.label, witnesses, tick, self.model)
        glosses.pop(candidate.topic, None)
        glosses[candidate.topic] = made
        if len(glosses) > _MOST_GLOSSES:
            self.notes.glosses = dict(islice(glosses.items(), _MOST_GLOSSES // 10, None))
        return made

    def clear(self, name: str, tick: int) -> None:
        recent = {stem: at for stem, at in self.notes.cleared.items() if tick - at < DAY}
        self.notes.cleared = recent | {fold(name): tick}
