"""Evidence of a campaign. Each signal is the share of a topic's accounts that show a trait."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_

import numpy as np
from msgspec import Struct

from udfs.clock import MINUTE, MS_PER_TICK
from udfs.compiled import Array, compiled
from udfs.evidence.witness import Witness, facts_of, likeness
from udfs.places.tree import WORLD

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
    witnesses: Sequence[Witness],
    tick: int,
    in_ring: Callable[[Iterable[int]], list[bool]],
    is_worldwide: bool,
) -> Evidence:
    """`witnesses` has one post an account. `in_ring` knows the accounts of earlier campaigns."""
    facts = facts_of(witnesses)
    copies, is_short = _copies(facts), facts["words"] < _COPY_WORDS
    ages, weights = tick - facts["posted"], facts["weight"].copy()
    traits = {
        "copied_text": (copies > 0) & ~is_short,
        "deleted_soon": _flags([w.deleted_soon for w in witnesses]),
        "known_ring": facts["is_deleter"] | _flags(in_ring(facts["account"].tolist())),
        "low_trust": weights < _LOW_TRUST,
        "born_together": _born_together(facts["account_hours"]),
        "stuffed": facts["is_own"] & (facts["tags"] >= _STUFFED_TAGS),
        "repeating": _flags([w.repeats >= 2 for w in witnesses]),
        "lockstep": _in_lockstep(facts["time"], tick),
    }
    counts = {name: int(np.count_nonzero(trait)) for name, trait in traits.items()}
    unseen_copies = _unseen_copies(copies[traits["copied_text"]])
    counts["copied_text"] = min(counts["copied_text"] + unseen_copies, len(witnesses))
    counts["same_few_words"] = int(np.count_nonzero((copies > 0) & is_short))
    counts["strangers"] = int(np.count_nonzero(facts["is_stranger"]))
    counts["one_place"] = _from_one_place(facts["place"]) if is_worldwide else 0
    signals = {name: round(count / len(witnesses), 3) for name, count in counts.items()}
    signals["deleted_soon"] = round(_deletion_rate(traits["deleted_soon"], ages), 3)

    is_tainted = reduce(or_, traits.values())
    may_yet_go = (signals["deleted_soon"] > 0.25) & (ages < _DELETES_ARE_IN)
    is_organic = ~(is_tainted | may_yet_go | _flags([w.is_gone for w in witnesses]))
    seem_organic = int(np.count_nonzero(is_organic))
    organic = max(seem_organic - 3 * unseen_copies // 2, 0)
    return Evidence(
        signals,
        tainted=facts["account"][is_tainted].tolist(),
        organic=organic,
        organic_share=float(weights @ is_organic / weights.sum()) * organic / max(seem_organic, 1),
    )


def _flags(values: list[bool]) -> Array:
    return np.frombuffer(bytes(values), np.bool_)


def _copies(facts: Array) -> Array:
    """How many others wrote each post's text as their own."""
    copies = np.zeros(len(facts), np.int64)
    _count_copies(facts, copies)
    return copies


@compiled
def _count_copies(facts: Array, copies: Array) -> None:
    for one in range(len(facts)):
        for other in range(one if facts[one]["is_own"] else 0):
            if facts[other]["is_own"] and likeness(facts[one], facts[other]) >= _COPY_LIKENESS:
                copies[one] += 1
                copies[other] += 1


def _unseen_copies(copies: Array) -> int:
    """A bank of texts shows as small groups. For each pair, about two more were used only once."""
    return round(float(np.count_nonzero(copies == 1) * np.mean(copies <= 5))) if len(copies) else 0


def _deletion_rate(deleted: Array, ages: Array) -> float:
    """Against the posts that have had time to go: campaigns delete after about a minute."""
    if not deleted.any():
        return 0.0
    exposure = np.clip((ages - 2) / (2 * MINUTE), 0, 1)
    return float(deleted.sum() / (np.maximum(exposure, deleted).sum() + 3))


def _born_together(hours: Array) -> Array:
    """A farm makes accounts in a batch. People who join for an event arrive over days."""
    widths = np.minimum(np.maximum(hours / 20, 3), 14 * 24)
    return _largest_crowd(hours, widths, least=max(5, len(hours) // 3))


def _in_lockstep(times: Array, tick: int) -> Array:
    is_to_the_minute = not (times % 60_000).any()  # Some exports have no seconds.
    is_unknown = (times >= (tick + 1) * MS_PER_TICK - BURST_MS) | is_to_the_minute
    least = max(6, int(0.6 * len(times)))
    return _largest_crowd(np.where(is_unknown, np.nan, times), BURST_MS, least)


def _largest_crowd(values: Array, width: Array | float, least: int) -> Array:
    """Which values lie in the fullest stretch of `width`, if that holds at least `least`."""
    crowd = np.zeros(len(values), np.bool_)
    _mark_crowd(values.copy(), values + width, least, crowd)
    return crowd


@compiled
def _mark_crowd(values: Array, ends: Array, least: int, crowd: Array) -> None:
    for first in range(len(values)):
        size = 0
        for other in range(len(values)):
            size += (values[other] >= values[first]) & (values[other] < ends[first])
        if size >= least:
            least = size + 1
            for other in range(len(values)):
                crowd[other] = values[first] <= values[other] < ends[first]


def _from_one_place(places: Array) -> int:
    return max(Counter(places[places != WORLD].tolist()).values(), default=0)
