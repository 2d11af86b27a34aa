"""A candidate: a topic that is rising or surging in one region, with the posts behind it."""

from msgspec import Struct, field

from udfs.clock import MINUTE
from udfs.counting.rows import SPANS
from udfs.evidence.sample import Sample
from udfs.ranking.labels import Label, Sort
from udfs.ranking.reading import Reading
from udfs.scoring.watch import SAMPLE_LIFE
from udfs.trust.campaigns import Verdict

_NAME_MERIT = {
    Sort.UNFIT: 0.0,
    Sort.COMMON: 0.25,
    Sort.MENTION: 0.2,
    Sort.RARE: 0.5,
    Sort.TAG: 0.7,
    Sort.PROPER: 1.0,
}


class Candidate(Struct, gc=False):
    topic: int
    reading: Reading
    sample: Sample
    label: Label = field(default_factory=Label)
    verdict: Verdict = Verdict.UNSURE
    organic_share: float = 1.0
    story: int = 0  # Its story's number, if it has one.
    surged: int = 0  # When it began to surge.
    surprised: int = 0  # When it was last significant against its recent past.
    top: float = 0.0  # Its greatest strength.
    peak: float = 0.0  # The strength from which its heat is fading.
    peaked: int = 0
    level: float = 0.0  # Its strength when that last grew markedly.
    grew: int = 0
    former_story: int = 0  # One that ended under it, unless it has grown since.

    @property
    def span(self) -> int:
        return SPANS[self.reading.horizon]

    @property
    def is_held(self) -> bool:
        return self.verdict == Verdict.CAMPAIGN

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
        if reading.surprise >= 1:
            self.surprised = reading.tick
        self.top = max(self.top, reading.strength)
        heat = self.heat(reading.tick, half_life)
        if reading.strength > 1.25 * min(self.level, 2 * heat):
            self.level, self.grew, self.former_story = reading.strength, reading.tick, 0
        if reading.strength > heat:
            self.peak, self.peaked = reading.strength, reading.tick
        if reading.tick in (self.grew, self.surged):
            self.sample.stir(reading.tick)

    def heat(self, tick: int, half_life: float) -> float:
        return float(self.peak * 0.5 ** ((tick - self.peaked) / half_life))

    def merit(self, tick: int, half_life: float) -> float:
        """How well it would lead a story: strong, and a good name."""
        merit = self.heat(tick, half_life) * _NAME_MERIT[self.label.sort]
        return merit * 0.3 if self.label.is_loose_phrase else merit
