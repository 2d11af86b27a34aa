"""A candidate: a topic that is rising or surging in one region, with the posts behind it."""

from collections.abc import Collection

from msgspec import Struct

from udfs.clock import MINUTE
from udfs.counting.rows import SPANS
from udfs.evidence.witness import Witness
from udfs.ranking.labels import Label, Sort
from udfs.ranking.reading import Reading
from udfs.scoring.watch import SAMPLE_LIFE
from udfs.trust.campaigns import Verdict

_MOST_WITNESSES = 100
_RECENT_WITNESSES = 32
_NAME_MERIT = {
    Sort.UNFIT: 0.0,
    Sort.COMMON: 0.25,
    Sort.MENTION: 0.2,
    Sort.RARE: 0.5,
    Sort.TAG: 0.7,
    Sort.PROPER: 1.0,
}


class Candidate(Struct):
    reading: Reading
    witnesses: dict[int, Witness] = {}  # By account, oldest first.
    news: int = 0  # Changes to the witnesses since they were last assessed.
    label: Label | None = None
    verdict: Verdict | None = None
    is_held: bool = False
    is_vouched: bool = False  # Real people have made it a trend, so no campaign can get it held.
    story: int | None = None  # Its story's number.
    surged: int = 0  # When it began to surge.
    surprised: int = 0  # When it was last significant against its recent past.
    top: float = 0.0  # Its greatest strength.
    peak: float = 0.0  # The strength from which its heat is fading.
    peaked: int = 0
    level: float = 0.0  # Its strength when that last grew markedly.
    grew: int = 0

    @property
    def topic(self) -> int:
        return self.reading.topic

    @property
    def span(self) -> int:
        return SPANS[self.reading.horizon]

    @property
    def sort(self) -> Sort:
        return self.label.sort if self.label else Sort.UNFIT

    @property
    def is_name(self) -> bool:
        return self.sort >= Sort.TAG

    @property
    def is_loose_phrase(self) -> bool:
        """Two words that may only happen to stand side by side."""
        return not self.is_name and any(" " in s for s in self.spellings[:1])

    @property
    def spellings(self) -> list[str]:
        return self.label.spellings if self.label else []

    @property
    def stem(self) -> str:
        return self.label.stem if self.label else ""

    @property
    def forgotten_at(self) -> int:
        """A rising topic's sample is kept for as long as the counting step assumes that it is."""
        return self.reading.until or self.reading.tick + max(SAMPLE_LIFE, self.span) + 1

    @property
    def stops_rising_at(self) -> int:
        return self.reading.tick + max(MINUTE, self.span // 4)

    def read(self, reading: Reading, half_life: float) -> None:
        self.reading = reading
        if reading.until and not self.surged:
            self.surged = reading.tick
        self.top = max(self.top, reading.strength)
        if reading.surprise >= 1:
            self.surprised = reading.tick
        heat = self.heat(reading.tick, half_life)
        if reading.strength > 1.25 * min(self.level, 2 * heat):
            self.level, self.grew = reading.strength, reading.tick
        if reading.strength > heat:
            self.peak, self.peaked = reading.strength, reading.tick

    def heat(self, tick: int, half_life: float) -> float:
        return float(self.peak * 0.5 ** ((tick - self.peaked) / half_life))

    def merit(self, tick: int, half_life: float) -> float:
        """How well it would lead a story: strong, and a good name."""
        return (
            self.heat(tick, half_life)
            * _NAME_MERIT[self.sort]
            * (0.3 if self.is_loose_phrase else 1)
        )

    def hear(self, witness: Witness) -> None:
        earlier = self.witnesses.get(witness.account)
        if not (earlier and earlier.deleted_soon):  # Posting again does not wipe that evidence.
            self.witnesses.pop(witness.account, None)
            self.witnesses[witness.account] = witness
            self.news += 1

    def needs_assessing(self) -> bool:
        return bool(self.news) and (self.story is None or 4 * self.news >= len(self.witnesses))

    def thin_out(self, tick: int) -> None:
        """Keep every recent witness and ever fewer of the older, so that the sample spans time."""
        kept = list(self.witnesses.values())
        older, recent = kept[:-_RECENT_WITNESSES], kept[-_RECENT_WITNESSES:]
        older = [w for w in older if tick - w.posted <= 2 * max(SAMPLE_LIFE, self.span)]
        while len(older) + len(recent) > _MOST_WITNESSES:
            older = older[::2]
        self.witnesses = {w.account: w for w in older + recent}

    def standing(self) -> list[Witness]:
        """The witnesses that have not been removed."""
        return [w for w in self.witnesses.values() if not w.is_gone]

    def untainted(self) -> list[Witness]:
        tainted = set(self.verdict.tainted if self.verdict else ())
        return [w for w in self.standing() if w.post not in tainted]

    def overlap(self, topics: Collection[int], by_chance: float) -> float:
        """The share of its recent posts that have any of `topics`, beyond what chance would give."""
        recent = list(self.witnesses.values())[-_RECENT_WITNESSES:]
        wanted = set(topics)
        shared = sum(not wanted.isdisjoint(w.topics) for w in recent)
        share = shared / len(recent) if shared > 1 else 0
        by_chance = min(by_chance, 0.6)
        return (share - by_chance) / (1 - by_chance)
