"""Evidence of a campaign. Each signal is the share of a topic's accounts that show a trait."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from msgspec import Struct

from udfs.clock import MINUTE, MS_PER_TICK
from udfs.compiled import Array
from udfs.evidence.witness import Witness, likeness
from udfs.places.tree import WORLD
from udfs.topics.scanner import TAG

BURST_MS = 4000
_COPY_LIKENESS = 0.7
_COPY_WORDS = 4  # Shorter posts are alike by nature: "earthquake!!", or the answer to a quiz.
_LOW_TRUST = 0.4
_STUFFED_TAGS = 6
_DELETES_ARE_IN = 3 * MINUTE

IN_WORDS = {
    "copied_text": "{:.0%} of the accounts posted a text that others posted too",
    "deleted_soon": "{:.0%} of the posts were deleted within minutes",
    "known_ring": "{:.0%} of the accounts were in an earlier campaign, or delete what they post",
    "low_trust": "{:.0%} of the accounts are new or little trusted",
    "born_together": "{:.0%} of the accounts were made in one batch",
    "stuffed": "{:.0%} of the posts are stuffed with tags",
    "repeating": "{:.0%} of the accounts post about it again and again",
    "lockstep": "{:.0%} of the posts came in a few seconds, and then they stopped",
    "same_few_words": "{:.0%} of the accounts posted the same few words",
    "strangers": "{:.0%} of the accounts had not been seen before",
    "one_place": "{:.0%} of the accounts behind this worldwide topic are in one place",
}


class Evidence(Struct):
    signals: dict[str, float]
    tainted: list[int]  # The accounts that show a trait of a campaign.
    organic: int  # How many accounts are surely no part of one.
    organic_share: float  # Theirs of the weight.


def gather(
    witnesses: Sequence[Witness], tick: int, in_ring: Callable[[int], bool], is_worldwide: bool
) -> Evidence:
    """`witnesses` has one post an account. `in_ring` knows the accounts of earlier campaigns."""
    copies, is_short = _copies(witnesses)
    ages = tick - np.array([w.posted for w in witnesses])
    weights = np.array([w.weight for w in witnesses])
    traits = {
        "copied_text": (copies > 0) & ~is_short,
        "deleted_soon": np.array([w.deleted_soon for w in witnesses]),
        "known_ring": np.array([w.is_deleter or in_ring(w.account) for w in witnesses]),
        "low_trust": weights < _LOW_TRUST,
        "born_together": _born_together(witnesses),
        "stuffed": np.array([_is_stuffed(w) for w in witnesses]),
        "repeating": np.array([w.repeats >= 2 for w in witnesses]),
        "lockstep": _in_lockstep(witnesses, tick),
    }
    counts = {name: int(np.count_nonzero(trait)) for name, trait in traits.items()}
    unseen_copies = _unseen_copies(copies[traits["copied_text"]])
    counts["copied_text"] = min(counts["copied_text"] + unseen_copies, len(witnesses))
    counts["same_few_words"] = int(np.count_nonzero((copies > 0) & is_short))
    counts["strangers"] = sum([w.is_stranger for w in witnesses])
    counts["one_place"] = _from_one_place(witnesses) if is_worldwide else 0
    signals = {name: round(count / len(witnesses), 3) for name, count in counts.items()}
    signals["deleted_soon"] = round(_deletion_rate(traits["deleted_soon"], ages), 3)

    is_tainted = np.any(list(traits.values()), axis=0)
    may_yet_go = (signals["deleted_soon"] > 0.25) & (ages < _DELETES_ARE_IN)
    is_organic = ~(is_tainted | may_yet_go | [w.is_gone for w in witnesses])
    seem_organic = int(np.count_nonzero(is_organic))
    organic = max(seem_organic - 3 * unseen_copies // 2, 0)
    return Evidence(
        signals,
        tainted=[w.account for w, tainted in zip(witnesses, is_tainted, strict=True) if tainted],
        organic=organic,
        organic_share=float(weights @ is_organic / weights.sum()) * organic / max(seem_organic, 1),
    )


def _copies(witnesses: Sequence[Witness]) -> tuple[Array, Array]:
    """How many others wrote each post's text as their own, and whether that text is short."""
    alike, words = likeness(witnesses)
    is_own = np.array([w.is_own for w in witnesses])
    is_copy = (alike >= _COPY_LIKENESS) & is_own & is_own[:, None]
    np.fill_diagonal(is_copy, False)
    return is_copy.sum(axis=1), words < _COPY_WORDS


def _unseen_copies(copies: Array) -> int:
    """A bank of texts shows as small groups. For each pair, about two more were used only once."""
    return round(float(np.count_nonzero(copies == 1) * np.mean(copies <= 5))) if len(copies) else 0


def _is_stuffed(witness: Witness) -> bool:
    return witness.is_own and witness.forms.count(TAG) >= _STUFFED_TAGS


def _deletion_rate(deleted: Array, ages: Array) -> float:
    """Against the posts that have had time to go: campaigns delete after about a minute."""
    exposure = np.clip((ages - 2) / (2 * MINUTE), 0, 1)
    return float(deleted.sum() / (np.maximum(exposure, deleted).sum() + 3))


def _born_together(witnesses: Sequence[Witness]) -> Array:
    """A farm makes accounts in a batch. People who join for an event arrive over days."""
    hours = np.array([w.time / 3_600_000 - w.born if w.born else np.nan for w in witnesses])
    widths = np.clip(hours / 20, 3, 14 * 24)
    return _largest_crowd(hours, widths, least=max(5, len(witnesses) // 3))


def _in_lockstep(witnesses: Sequence[Witness], tick: int) -> Array:
    times = np.array([w.time for w in witnesses], np.float64)
    is_to_the_minute = not (times % 60_000).any()  # Some exports have no seconds.
    times[(times >= (tick + 1) * MS_PER_TICK - BURST_MS) | is_to_the_minute] = np.nan
    return _largest_crowd(times, BURST_MS, least=max(6, int(0.6 * len(witnesses))))


def _largest_crowd(values: Array, width: Array | float, least: int) -> Array:
    """Which values lie in the fullest stretch of `width`, if that holds at least `least`."""
    ends, ordered = values + width, np.sort(values)
    crowds = ordered.searchsorted(ends) - ordered.searchsorted(values)
    fullest = crowds.argmax()
    return np.asarray(
        (values >= values[fullest]) & (values < ends[fullest]) & (crowds[fullest] >= least)
    )


def _from_one_place(witnesses: Sequence[Witness]) -> int:
    return max(Counter([w.place for w in witnesses if w.place != WORLD]).values(), default=0)
