"""Is a surge a campaign? A logistic model weighs the evidence, and real people outvote it."""

import math
from collections import Counter
from collections.abc import Mapping
from enum import IntEnum

from udfs.clock import MS_PER_TICK
from udfs.evidence.panel import Panel
from udfs.ranking.board import Suspicion
from udfs.topics.scanner import TAG
from udfs.trust.settings import TrustSettings
from udfs.trust.signals import BURST_MS, IN_WORDS, Evidence

_USUAL_SHARE = 0.25  # Real surges show every trait in some of their accounts.
_SHOWS_A_BANK = 20  # Accounts enough for a bank of forty texts to repeat one.


class Verdict(IntEnum):
    UNSURE = 0  # Too few posts to tell, as yet.
    CLEAN = 1
    MIXED = 2  # Real people, and a campaign beside them.
    CAMPAIGN = 3


def strength(share: float) -> float:
    """How much of a signal counts as evidence, from 0 to 1."""
    return min(max(share - _USUAL_SHARE, 0) / (1 - _USUAL_SHARE), 1)


def chance_of_campaign(signals: Mapping[str, float], settings: TrustSettings) -> float:
    log_odds = settings.evidence_bias + sum(_contributions(signals, settings).values())
    return (1 + math.tanh(log_odds / 2)) / 2


def suspicion_of(signals: dict[str, float], settings: TrustSettings) -> Suspicion:
    parts = _contributions(signals, settings)
    telling = sorted((name for name in parts if parts[name] > 0), key=lambda name: -parts[name])
    reasons = [IN_WORDS[name].format(signals[name]) for name in telling]
    return Suspicion(round(chance_of_campaign(signals, settings), 3), signals, reasons)


def people_needed(ring_share: float, accounts: int, fewest: float) -> float:
    """A known ring is never known whole, so where one starts a topic the rest prove less."""
    return max(fewest, accounts * max(0.1, 0.8 * ring_share))


def judge(
    evidence: Evidence, accounts: int, needed: float, may_wait: bool, settings: TrustSettings
) -> Verdict:
    """While `may_wait`, a sample that could have come out the other way decides nothing."""

    def is_suspect(errors: float, besides: str = "") -> bool:
        shifted = {
            name: share + errors * math.sqrt(share * (1 - share) / accounts)
            for name, share in evidence.signals.items()
            if name != besides
        }
        return chance_of_campaign(shifted, settings) > settings.hold_above

    if not is_suspect(1.5 * may_wait):
        return Verdict.CLEAN
    # Little trust alone is what a wave of newcomers looks like, unless they are a known ring.
    are_new = evidence.organic >= 0.03 * accounts and not strength(evidence.signals["known_ring"])
    if evidence.organic >= needed or (are_new and not is_suspect(0, besides="low_trust")):
        return Verdict.MIXED
    return Verdict.CAMPAIGN if is_suspect(-1.5 * may_wait) else Verdict.UNSURE


def is_too_soon_to_tell(witnesses: Panel, evidence: Evidence, tick: int) -> bool:
    """Whether the first few posts look just as those of a campaign would.

    They do if they all came in the last moments, and may yet stop as suddenly. They also do if
    nearly all have the same tag in a text of their own: people take time to agree on a tag.
    """
    cutoff = (tick + 1) * MS_PER_TICK - 2 * BURST_MS
    if (witnesses.fact("time") >= cutoff).sum() > 0.8 * len(witnesses):
        return True
    if len(witnesses) >= _SHOWS_A_BANK * (2 if evidence.signals["copied_text"] else 1):
        return False
    own = witnesses.gallery.mentions_at(witnesses.seats[witnesses.fact("is_own")])
    tags = Counter(own["topic"][own["form"] == TAG].tolist())
    return max(tags.values(), default=0) >= 0.7 * len(witnesses)


def _contributions(signals: Mapping[str, float], settings: TrustSettings) -> dict[str, float]:
    return {n: settings.evidence_weights.get(n, 0) * strength(s) for n, s in signals.items()}
