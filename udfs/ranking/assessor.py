"""Looks at a candidate's posts: what to call it, and whether to hold it. One serves a shard."""

from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from msgspec import Struct

from udfs.clock import DAY, HOUR, MINUTE
from udfs.places.tree import WORLD
from udfs.ranking import naming
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import label
from udfs.ranking.naming import Gloss
from udfs.scoring.settings import ScoringSettings
from udfs.topics.spelling import fold
from udfs.trust import campaigns
from udfs.trust.campaigns import Verdict
from udfs.trust.settings import TrustSettings

_MOST_RING_ACCOUNTS = 200_000
_MOST_GLOSSES = 5_000
_VOUCHING_AGE = 3 * MINUTE


class Knowledge(Struct):
    """Each is in order of age, and loses its oldest entries when full."""

    ring: dict[int, int] = {}  # Accounts of campaigns, with when they were caught.
    glosses: dict[int, Gloss] = {}
    cleared: dict[str, int] = {}  # Folded names, with when a moderator cleared them.


@dataclass
class Assessor:
    trust: TrustSettings
    scoring: ScoringSettings
    model: Path
    knowledge: Knowledge = field(default_factory=Knowledge)

    def assess(self, candidate: Candidate, tick: int) -> None:
        candidate.thin_out(tick)
        witnesses = list(candidate.witnesses.values())
        if len(witnesses) < self.scoring.rising_at * self.scoring.min_accounts:
            return
        if campaigns.is_one_burst_so_far(witnesses, tick) and candidate.verdict is None:
            return
        candidate.news = 0
        is_worldwide = candidate.reading.region == WORLD
        ring = _CaughtBefore(self.knowledge.ring, min(w.posted for w in witnesses))
        candidate.verdict = campaigns.judge(witnesses, tick, ring, is_worldwide, self.trust)
        candidate.is_held = self._should_hold(candidate, candidate.verdict, tick)
        trusted = witnesses if candidate.is_held else candidate.untainted() or witnesses
        candidate.label = label(candidate.topic, trusted)
        if self.is_cleared(candidate, tick):
            candidate.is_held = False
        if candidate.is_held and candidate.reading.until:
            self._remember_ring(candidate, candidate.verdict, tick)

    def gloss(self, candidate: Candidate, tick: int) -> Gloss:
        assert candidate.label is not None
        witnesses = candidate.standing() or list(candidate.witnesses.values())
        known = self.knowledge.glosses.get(candidate.topic)
        if known and tick - known.tick < HOUR and len(witnesses) < 3 * known.witnesses:
            return known
        made = naming.gloss(candidate.topic, candidate.label, witnesses, tick, self.model)
        self.knowledge.glosses.pop(candidate.topic, None)
        self.knowledge.glosses[candidate.topic] = made
        _drop_oldest(self.knowledge.glosses, _MOST_GLOSSES)
        return made

    def clear(self, name: str, tick: int) -> None:
        cleared = self.knowledge.cleared
        self.knowledge.cleared = {n: at for n, at in cleared.items() if tick - at < DAY}
        self.knowledge.cleared[fold(name)] = tick

    def is_cleared(self, candidate: Candidate, tick: int) -> bool:
        return tick - self.knowledge.cleared.get(candidate.stem, -DAY) < DAY

    def pardon(self, candidate: Candidate) -> None:
        candidate.is_held, candidate.is_vouched = False, True
        for account in candidate.witnesses:
            self.knowledge.ring.pop(account, None)

    def _should_hold(self, candidate: Candidate, verdict: Verdict, tick: int) -> bool:
        """Not if it would surge without the suspect accounts, who may only have piled on."""
        reading, fewest = candidate.reading, self.scoring.min_accounts
        needed = max(reading.floor, self.scoring.min_ratio * reading.normal_share * reading.posts)
        has_people = verdict.organic >= max(fewest, 0.1 * len(candidate.witnesses))
        is_listed = candidate.story is not None and not candidate.is_held
        stands_alone = has_people and (
            is_listed or reading.voices * verdict.organic_share >= needed
        )
        seasoned = sum(tick - w.posted >= _VOUCHING_AGE for w in candidate.untainted())
        if is_listed and stands_alone and seasoned >= fewest:
            candidate.is_vouched = True
        if candidate.is_vouched or stands_alone:
            return False
        return candidate.is_held or verdict.suspicion.score > self.trust.hold_above

    def _remember_ring(self, candidate: Candidate, verdict: Verdict, tick: int) -> None:
        tainted = set(verdict.tainted)
        for witness in candidate.witnesses.values():
            if witness.post in tainted:
                self.knowledge.ring.setdefault(witness.account, tick)
        _drop_oldest(self.knowledge.ring, _MOST_RING_ACCOUNTS)


@dataclass
class _CaughtBefore:
    """The accounts caught in the month before a surge began: not by that same surge."""

    ring: dict[int, int]
    tick: int

    def __contains__(self, account: object) -> bool:
        return account in self.ring and 0 < self.tick - self.ring[account] < 30 * DAY


def _drop_oldest(entries: dict[int, int] | dict[int, Gloss], most: int) -> None:
    if len(entries) > most:
        for key in list(islice(entries, most // 10)):
            del entries[key]
