"""Is a surge a campaign? Each signal is about the share of its accounts that show some trait."""

import math
from collections import Counter
from collections.abc import Container, Sequence

import numpy as np
from msgspec import Struct

from udfs.clock import MINUTE, MS_PER_TICK
from udfs.compiled import Array
from udfs.evidence.witness import Witness, likeness
from udfs.ranking.board import Suspicion
from udfs.trust.settings import TrustSettings

_COPY_LIKENESS = 0.7
_COPY_WORDS = 4  # Shorter posts are alike by nature: "earthquake!!", or the answer to a quiz.
_LOW_TRUST = 0.4
_BURST_MS = 4000
_DELETES_ARE_IN = 3 * MINUTE

_IN_WORDS = {
    "copied_text": "{:.0%} of the accounts posted a text that others posted too",
    "deleted_soon": "{:.0%} of the posts were deleted within minutes",
    "known_ring": "{:.0%} of the accounts were in an earlier campaign, or delete what they post",
    "low_trust": "{:.0%} of the accounts are new or little trusted",
    "same_few_words": "{:.0%} of the accounts posted the same few words",
    "strangers": "{:.0%} of the accounts had not been seen before",
    "lockstep": "{:.0%} of the posts came in a few seconds, and then they stopped",
    "born_together": "{:.0%} of the accounts were made in the same fortnight",
    "one_place": "{:.0%} of the accounts behind this worldwide topic are in one place",
}


class Verdict(Struct):
    suspicion: Suspicion
    tainted: list[int]  # The posts that show a trait of a campaign.
    organic: int  # Accounts that are sure to be no part of one.
    organic_share: float  # Of the weight.


def judge(
    witnesses: Sequence[Witness],
    tick: int,
    ring: Container[int],
    is_worldwide: bool,
    settings: TrustSettings,
) -> Verdict:
    """`witnesses` has one post an account. `ring` holds the accounts of earlier campaigns."""
    copies, is_short = _copies(witnesses)
    ages = tick - np.array([w.posted for w in witnesses])
    traits = {
        "copied_text": (copies > 0) & ~is_short,
        "deleted_soon": np.array([w.deleted_soon for w in witnesses]),
        "known_ring": np.array([w.is_deleter or w.account in ring for w in witnesses]),
        "low_trust": np.array([w.weight < _LOW_TRUST for w in witnesses]),
        "born_together": _born_together(witnesses),
        "lockstep": _in_lockstep(witnesses, tick),
    }
    # A bank of texts shows as pairs. For each pair, about two more of its texts were used once.
    unseen_copies = int(((copies == 1) & ~is_short).sum())
    signals = {name: float(trait.mean()) for name, trait in traits.items()} | {
        "copied_text": min((traits["copied_text"].sum() + unseen_copies) / len(witnesses), 1.0),
        "deleted_soon": _deletion_rate(traits["deleted_soon"], ages),
        "same_few_words": float(((copies > 0) & is_short).mean()),
        "strangers": sum(w.is_stranger for w in witnesses) / len(witnesses),
        "one_place": _from_one_place(witnesses) if is_worldwide else 0.0,
    }
    is_tainted = np.any(list(traits.values()), axis=0)
    may_yet_go = (signals["deleted_soon"] > 0.25) & (ages < _DELETES_ARE_IN)
    is_organic = ~is_tainted & ~may_yet_go & ~np.array([w.is_gone for w in witnesses])
    organic = max(int(is_organic.sum()) - unseen_copies, 0)
    weights = np.array([w.weight for w in witnesses])
    return Verdict(
        suspicion_of(signals, settings),
        tainted=[w.post for w, tainted in zip(witnesses, is_tainted, strict=True) if tainted],
        organic=organic,
        organic_share=float(
            weights @ is_organic / weights.sum() * organic / max(is_organic.sum(), 1)
        ),
    )


def suspicion_of(signals: dict[str, float], settings: TrustSettings) -> Suspicion:
    signals = {name: round(float(value), 3) for name, value in signals.items()}
    parts = {name: settings.evidence_weights.get(name, 0) * signals[name] for name in signals}
    telling = sorted((name for name in parts if signals[name] >= 0.25), key=lambda n: -parts[n])
    return Suspicion(
        score=round((1 + math.tanh((settings.evidence_bias + sum(parts.values())) / 2)) / 2, 3),
        signals=signals,
        reasons=[_IN_WORDS[name].format(signals[name]) for name in telling],
    )


def is_one_burst_so_far(witnesses: Sequence[Witness], tick: int) -> bool:
    """Whether the posts all came in the last moments, so that nothing tells if they will go on."""
    cutoff = (tick + 1) * MS_PER_TICK - 2 * _BURST_MS
    return sum(w.time >= cutoff for w in witnesses) > 0.8 * len(witnesses)


def _copies(witnesses: Sequence[Witness]) -> tuple[Array, Array]:
    """How many others wrote each post's text as their own, and whether that text is short."""
    alike, words = likeness(witnesses)
    is_own = np.array([not w.is_passed_on and bool(w.text) for w in witnesses])
    is_copy = (alike >= _COPY_LIKENESS) & is_own & is_own[:, None]
    np.fill_diagonal(is_copy, False)
    return is_copy.sum(axis=1), words < _COPY_WORDS


def _deletion_rate(deleted: Array, ages: Array) -> float:
    """Against the posts that have had time to go: campaigns delete after about a minute."""
    exposure = np.clip((ages - 2) / (2 * MINUTE), 0, 1)
    return min(float(deleted.sum() / (np.maximum(exposure, deleted).sum() + 3)), 1.0)


def _born_together(witnesses: Sequence[Witness]) -> Array:
    """A farm's accounts are made in a batch and left to age. New ones have their own signal."""
    born = np.array([w.born if w.born and w.weight >= _LOW_TRUST else np.nan for w in witnesses])
    return _largest_crowd(born, 14, least=max(5, len(witnesses) // 4))


def _in_lockstep(witnesses: Sequence[Witness], tick: int) -> Array:
    times = np.array([w.time for w in witnesses], np.float64)
    is_to_the_minute = not (times % 60_000).any()  # Some exports have no seconds.
    times[(times >= (tick + 1) * MS_PER_TICK - _BURST_MS) | is_to_the_minute] = np.nan
    return _largest_crowd(times, _BURST_MS, least=max(6, int(0.6 * len(witnesses))))


def _largest_crowd(values: Array, width: float, least: int) -> Array:
    """Which values lie in the fullest stretch of `width`, if that holds at least `least`."""
    gaps = values - values[:, None]
    crowds = (gaps >= 0) & (gaps < width)
    largest: Array = crowds[crowds.sum(axis=1).argmax()]
    return largest & (largest.sum() >= least)


def _from_one_place(witnesses: Sequence[Witness]) -> float:
    places = Counter(w.place for w in witnesses if w.place != 1)
    return max(places.values(), default=0) / len(witnesses)
