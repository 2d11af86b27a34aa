"""Evidence of a campaign. Each signal is the share of a topic's accounts that show a trait."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np
from msgspec import Struct

from udfs.clock import MINUTE, MS_PER_TICK
from udfs.compiled import Array, compiled
from udfs.evidence.witness import likeness
from udfs.places.tree import WORLD

BURST_MS = 4000
_COPY_LIKENESS = 0.7
_COPY_WORDS = 4  # Shorter posts are alike by nature: "earthquake!!", or the answer to a quiz.
_LOW_TRUST = 0.4
_STUFFED_TAGS = 6
_DELETES_ARE_IN = 3 * MINUTE

_TAINTING = {
    "copied_text": "{:.0%} of the accounts posted a text that others posted too",
    "deleted_soon": "{:.0%} of the posts were deleted within minutes",
    "known_ring": "{:.0%} of the accounts were in an earlier campaign, or delete what they post",
    "low_trust": "{:.0%} of the accounts are new or little trusted",
    "born_together": "{:.0%} of the accounts were made in one batch",
    "stuffed": "{:.0%} of the posts are stuffed with tags",
    "repeating": "{:.0%} of the accounts post about it again and again",
    "lockstep": "{:.0%} of the posts came in a few seconds, and then they stopped",
}
_CIRCUMSTANTIAL = {
    "hollow_reposts": "{:.0%} of the accounts are little trusted, and reposted the same post",
    "same_few_words": "{:.0%} of the accounts posted the same few words",
    "strangers": "{:.0%} of the accounts had not been seen before",
    "one_place": "{:.0%} of the accounts behind this worldwide topic are in one place",
}
IN_WORDS = _TAINTING | _CIRCUMSTANTIAL
_TRAITS = np.dtype([(name, np.bool_) for name in IN_WORDS])


class Evidence(Struct):
    signals: dict[str, float]
    tainted: list[int]  # The accounts that show a trait of a campaign.
    organic: int  # How many accounts are surely no part of one.
    organic_share: float  # Theirs of the weight.


def gather(
    facts: Array, tick: int, in_ring: Callable[[Iterable[int]], list[bool]], is_worldwide: bool
) -> Evidence:
    """`facts` are of one post an account. `in_ring` knows the accounts of earlier campaigns."""
    size = len(facts)
    traits, copies = np.zeros(size, _TRAITS), np.zeros(size, np.int64)
    traits["known_ring"] = np.frombuffer(bytes(in_ring(facts["account"].tolist())), np.bool_)
    _count_copies(facts, copies)
    _mark_traits(facts, copies, traits)
    _mark_born_together(facts, np.empty((2, size)), traits)
    _mark_lockstep(facts, tick, np.empty((2, size)), traits)

    table = traits.view(np.bool_).reshape(size, -1)
    counts = dict(zip(_TRAITS.names or (), table.sum(axis=0).tolist(), strict=True))
    unseen_copies = _unseen_copies(copies[traits["copied_text"]])
    counts["copied_text"] = min(counts["copied_text"] + unseen_copies, size)
    counts["one_place"] = _most_alike(facts["place"], WORLD) if is_worldwide else 0
    counts["hollow_reposts"] = _most_alike(facts["original"][traits["low_trust"]], 0)
    signals = {name: round(count / size, 3) for name, count in counts.items()}
    is_tainted = table[:, : len(_TAINTING)].any(axis=1)
    is_doubtful = is_tainted | facts["is_gone"]
    if counts["deleted_soon"]:
        ages = tick - facts["posted"]
        signals["deleted_soon"] = round(_deletion_rate(traits["deleted_soon"], ages), 3)
        is_doubtful |= (signals["deleted_soon"] > 0.25) & (ages < _DELETES_ARE_IN)

    weights, seem_organic = facts["weight"].copy(), size - int(np.count_nonzero(is_doubtful))
    organic = max(seem_organic - 3 * unseen_copies // 2, 0)
    share = float(weights @ ~is_doubtful / weights.sum()) * organic / max(seem_organic, 1)
    return Evidence(signals, facts["account"][is_tainted].tolist(), organic, share)


@compiled
def _count_copies(facts: Array, copies: Array) -> None:
    """How many others wrote each post's text as their own."""
    for one in range(len(facts)):
        for other in range(one if facts[one]["is_own"] else 0):
            if facts[other]["is_own"] and likeness(facts[one], facts[other]) >= _COPY_LIKENESS:
                copies[one] += 1
                copies[other] += 1


@compiled
def _mark_traits(facts: Array, copies: Array, traits: Array) -> None:
    for n in range(len(facts)):
        own, shows = facts[n], traits[n]
        shows["copied_text"] = copies[n] > 0 and own["words"] >= _COPY_WORDS
        shows["same_few_words"] = copies[n] > 0 and own["words"] < _COPY_WORDS
        shows["deleted_soon"] = own["deleted_soon"]
        shows["known_ring"] |= own["is_deleter"]
        shows["low_trust"] = own["weight"] < _LOW_TRUST
        shows["stuffed"] = own["is_own"] and own["tags"] >= _STUFFED_TAGS
        shows["repeating"] = own["repeats"] >= 2
        shows["strangers"] = own["is_stranger"]


def _unseen_copies(copies: Array) -> int:
    """A bank of texts shows as small groups. For each pair, about two more were used only once."""
    pairs, in_few = np.count_nonzero(copies == 1), np.count_nonzero(copies <= 5)
    return round(float(pairs * (in_few / len(copies)))) if pairs else 0


def _deletion_rate(deleted: Array, ages: Array) -> float:
    """Against the posts that have had time to go: campaigns delete after about a minute."""
    exposure = np.clip((ages - 2) / (2 * MINUTE), 0, 1)
    return float(deleted.sum() / (np.maximum(exposure, deleted).sum() + 3))


@compiled
def _mark_born_together(facts: Array, stretches: Array, traits: Array) -> None:
    """A farm makes accounts in a batch. People who join for an event arrive over days."""
    for n in range(len(facts)):
        hours = facts[n]["account_hours"]
        stretches[0, n], stretches[1, n] = hours, hours + min(max(hours / 20, 3), 14 * 24)
    _mark_crowd(stretches[0], stretches[1], max(5, len(facts) // 3), traits["born_together"])


@compiled
def _mark_lockstep(facts: Array, tick: int, stretches: Array, traits: Array) -> None:
    has_seconds = False  # Some exports have none.
    for n in range(len(facts)):
        time = facts[n]["time"]
        has_seconds = has_seconds or time % 60_000 != 0
        may_go_on = time >= (tick + 1) * MS_PER_TICK - BURST_MS
        stretches[0, n], stretches[1, n] = np.nan if may_go_on else time, time + BURST_MS
    if has_seconds:
        _mark_crowd(stretches[0], stretches[1], max(6, int(0.6 * len(facts))), traits["lockstep"])


@compiled
def _mark_crowd(values: Array, ends: Array, least: int, crowd: Array) -> None:
    """Mark the values in the fullest stretch from a value to its end, if that holds `least`."""
    for first in range(len(values)):
        size = 0
        for other in range(len(values)):
            size += (values[other] >= values[first]) & (values[other] < ends[first])
        if size >= least:
            least = size + 1
            for other in range(len(values)):
                crowd[other] = values[first] <= values[other] < ends[first]


def _most_alike(values: Array, besides: int) -> int:
    return max(Counter(values[values != besides].tolist()).values(), default=0)
