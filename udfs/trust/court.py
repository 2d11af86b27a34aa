"""Verdicts on topics, for all the regions of one shard.

A topic is judged on its posts from all of them and from the world's sample, so that a town's
handful of posts neither lets a campaign through nor gets real news held.
"""

from collections.abc import Container, Iterable
from dataclasses import dataclass, field
from itertools import islice

from msgspec import Struct

from udfs.clock import DAY, MINUTE
from udfs.compiled import Array
from udfs.evidence.gallery import Gallery
from udfs.evidence.panel import Panel
from udfs.evidence.sample import Sample
from udfs.trust import campaigns, signals
from udfs.trust.campaigns import Verdict
from udfs.trust.settings import TrustSettings
from udfs.trust.signals import Evidence

_MOST_RING_ACCOUNTS = 200_000
_RING_MEMORY = 30 * DAY
_SMALLEST_RING = 12
_LONGEST_WAIT = 5 * MINUTE
_VOUCHING_AGE = 3 * MINUTE
_SAMPLE_SPAN = 30 * MINUTE


class Case(Struct):
    sample: Sample
    closes_at: int = 0
    opened: int = 0  # When it first had enough accounts to be a trend.
    is_worldwide: bool = False
    evidence: Evidence | None = None
    verdict: Verdict = Verdict.UNSURE
    ring_share: float = 0  # What known rings have of it. While it is held, the most so far.
    is_pardoned: bool = False
    is_vouched: bool = False  # Real people have made it a trend, so no campaign can get it held.


class Docket(Struct):
    cases: dict[int, Case] = {}
    ring: dict[int, int] = {}  # The accounts of campaigns, oldest first, with when each was caught.
    waiting: dict[int, int] = {}  # Unsure topics, with when their wait is up.
    tidied: int = 0


@dataclass
class Court:
    settings: TrustSettings
    fewest_accounts: float
    docket: Docket = field(default_factory=Docket)
    gallery: Gallery = field(default_factory=Gallery)
    _news: set[int] = field(default_factory=set)
    _in_real_news: dict[int, bool] = field(default_factory=dict)  # Until a verdict may change.

    def case(self, topic: int, open_until: int) -> Case:
        cases = self.docket.cases
        case = cases.get(topic) or cases.setdefault(topic, Case(Sample(self.gallery)))
        case.closes_at = max(case.closes_at, open_until)
        return case

    def hear(self, topic: int, seats: Array, tick: int, is_worldwide: bool) -> None:
        case = self.case(topic, tick + _SAMPLE_SPAN)
        case.sample.hear(seats)
        case.is_worldwide |= is_worldwide
        self._news.add(topic)

    def verdict(self, topic: int) -> Verdict:
        return case.verdict if (case := self.docket.cases.get(topic)) else Verdict.UNSURE

    def stir(self, topic: int, tick: int) -> None:
        self.case(topic, tick).sample.stir(tick)

    def notice(self, is_touched: Array, topics: set[int]) -> None:
        cases = self.docket.cases
        self._news.update(t for t in topics if t in cases and cases[t].sample.notice(is_touched))

    def sit(self, tick: int, local: Container[int]) -> set[int]:
        """Judge the local topics that have news. Returns those whose verdict has changed."""
        waited = {topic for topic, until in self.docket.waiting.items() if until <= tick}
        changed = set()
        self._in_real_news.clear()
        for topic in sorted(self._news | waited):
            case = self.docket.cases[topic]
            has_news = case.sample.has_much_news and not case.sample.is_resting(tick)
            is_due = has_news or case.verdict == Verdict.UNSURE
            if topic in waited or (is_due and topic in local):
                before = case.verdict
                self._judge(topic, case, tick)
                changed |= {topic} if case.verdict != before else set()
            else:
                case.sample.keep_bounded(tick - _SAMPLE_SPAN)
        self._news.clear()
        return changed

    def pardon(self, topic: int, tick: int) -> None:
        case = self.case(topic, tick)
        self.docket.waiting.pop(topic, None)
        case.verdict, case.is_pardoned = Verdict.CLEAN, True
        self._in_real_news.clear()
        for account in case.sample.fact("account").tolist():
            self.docket.ring.pop(account, None)

    def tidy(self, tick: int) -> None:
        """Close old cases, at the first news after each ten minutes."""
        if tick - self.docket.tidied >= 10 * MINUTE:
            cases = self.docket.cases.items()
            self.docket.cases = {topic: case for topic, case in cases if case.closes_at >= tick}
            self.docket.tidied = tick

    def under(self, verdicts: Container[Verdict], topics: Iterable[int]) -> set[int]:
        """Those of `topics` that have been tried, and have one of `verdicts`."""
        cases = self.docket.cases
        return {
            t for t in topics if t in cases and cases[t].opened and cases[t].verdict in verdicts
        }

    def is_in_real_news(self, topic: int) -> bool:
        """Whether the people behind some other surge, which is no campaign, use the topic too."""
        if topic not in self._in_real_news:
            cases = self.docket.cases
            evidence = cases[topic].evidence
            people = cases[topic].sample.without(evidence.tainted if evidence else [])
            news = self.under([Verdict.CLEAN], people.companions(0.1))
            self._in_real_news[topic] = any(cases[t].sample.overlap([topic]) >= 0.2 for t in news)
        return self._in_real_news[topic]

    def in_ring_before(self, tick: int) -> _Ring:
        return _Ring(self.docket.ring, tick)

    def _judge(self, topic: int, case: Case, tick: int) -> None:
        self.docket.waiting.pop(topic, None)
        case.sample.thin_out(tick - _SAMPLE_SPAN)
        witnesses = case.sample
        if len(witnesses) < 0.6 * self.fewest_accounts:
            return
        case.sample.news = 0
        if case.is_vouched:
            case.sample.rest(tick)
        if len(witnesses) >= self.fewest_accounts:
            case.opened = case.opened or tick
        facts = witnesses.facts()
        ring = self.in_ring_before(min(case.opened or tick, int(facts["posted"][0])))
        case.evidence = signals.gather(facts, tick, ring, case.is_worldwide)
        case.verdict = self._verdict(case, case.evidence, witnesses, tick)
        if case.verdict == Verdict.UNSURE and case.opened:
            self.docket.waiting[topic] = case.opened + _LONGEST_WAIT
        elif case.verdict == Verdict.CAMPAIGN and len(witnesses) >= _SMALLEST_RING:
            self._remember_ring(case.evidence.tainted, tick)

    def _verdict(self, case: Case, evidence: Evidence, witnesses: Panel, tick: int) -> Verdict:
        if case.is_pardoned:
            return Verdict.CLEAN
        was_passed = case.verdict in (Verdict.CLEAN, Verdict.MIXED) and 0 < case.opened < tick
        may_wait = not case.opened or tick < case.opened + _LONGEST_WAIT
        earlier = case.ring_share if case.verdict == Verdict.CAMPAIGN else 0
        case.ring_share = 0 if was_passed else max(earlier, evidence.signals["known_ring"])
        needed = campaigns.people_needed(case.ring_share, len(witnesses), self.fewest_accounts)
        verdict = campaigns.judge(evidence, len(witnesses), needed, may_wait, self.settings)
        is_open = may_wait and verdict != Verdict.CAMPAIGN and not was_passed
        if is_open and campaigns.is_too_soon_to_tell(witnesses, evidence, tick):
            return Verdict.CAMPAIGN if case.verdict == Verdict.CAMPAIGN else Verdict.UNSURE
        if verdict in (Verdict.CLEAN, Verdict.MIXED):
            if was_passed and not case.is_vouched:
                case.is_vouched = self._has_seasoned_people(evidence, witnesses, tick)
            return verdict
        if case.is_vouched:
            return Verdict.MIXED
        is_decided = (
            verdict == Verdict.CAMPAIGN or case.verdict == Verdict.UNSURE or not case.opened
        )
        return verdict if is_decided else case.verdict

    def _has_seasoned_people(self, evidence: Evidence, witnesses: Panel, tick: int) -> bool:
        """Enough of them, and with posts that have outlived a campaign's deletions."""
        posted = witnesses.standing().without(evidence.tainted).fact("posted")
        people = int((tick - posted >= _VOUCHING_AGE).sum())
        return people >= self.fewest_accounts and evidence.organic >= 2 * self.fewest_accounts

    def _remember_ring(self, accounts: list[int], tick: int) -> None:
        ring = self.docket.ring
        for account in accounts:
            ring.setdefault(account, tick)
        if len(ring) > _MOST_RING_ACCOUNTS:
            self.docket.ring = dict(islice(ring.items(), _MOST_RING_ACCOUNTS // 10, None))


@dataclass
class _Ring:
    """The accounts caught before a surge began, and so not by that same surge."""

    caught: dict[int, int]
    began: int

    def __call__(self, accounts: Iterable[int]) -> list[bool]:
        ticks = map(self.caught.get, accounts)
        return [tick is not None and 0 < self.began - tick < _RING_MEMORY for tick in ticks]
