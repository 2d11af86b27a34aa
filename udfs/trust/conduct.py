"""What an account's behaviour in the stream says about it, and its one voice for each topic."""

import math
from typing import NamedTuple

import numpy as np

from udfs import slots
from udfs.clock import DAY, HOUR, MINUTE
from udfs.compiled import Array, Record, compiled
from udfs.posts.record import Kind
from udfs.slots import ABSENT, Slots
from udfs.topics.scanner import TAG, Found
from udfs.trust.settings import TrustSettings

FULL_WEIGHT = 100  # Weights are whole numbers, so that their sums are exact in any order.
QUICK_DELETE = 5 * MINUTE

_POST, _DELETE = int(Kind.POST), int(Kind.DELETE)

ACCOUNT = np.dtype(
    [
        ("since", np.int32),
        ("pace", np.float32),  # Posts, fading over ten minutes.
        ("posts", np.float32),  # These three fade over a week.
        ("reposts", np.float32),
        ("quick_deletes", np.float32),
    ]
)


class Memory(NamedTuple):
    """The tables rank by the tick of last use, so the longest unused are forgotten first."""

    account_slots: Slots
    accounts: Array
    said: Slots  # Keyed by account and topic.
    newcomers: Array  # One number: the share of recent posts that came from strangers.


class Sifted(NamedTuple):
    is_repeat: Array  # A post or a delete that has been delivered before.
    is_slow_delete: Array  # It says nothing of the account's conduct.


class Records(NamedTuple):
    ticks: Array
    kinds: Array  # A delete stands here only if it was a quick one.
    accounts: Array
    is_repost: Array
    profile_weights: Array


class Weighed(NamedTuple):
    posts: Array  # A weight for each record.
    is_stranger: Array
    is_deleter: Array  # The account has lately deleted a post within minutes.
    voices: Array  # A weight for each topic of each record.


@compiled
def sift(
    seen: Slots, ticks: Array, kinds: Array, accounts: Array, posts: Array, out: Sifted
) -> None:
    for n in range(len(ticks)):
        key = slots.mix(accounts[n], posts[n])
        if kinds[n] == _POST:
            out.is_repeat[n] = slots.claim(seen, key, ticks[n])[1] != ABSENT
        elif kinds[n] == _DELETE:
            out.is_repeat[n] = slots.claim(seen, slots.mix(key, _DELETE), ticks[n])[1] != ABSENT
            slot = slots.find(seen, key)
            out.is_slow_delete[n] = slot == ABSENT or ticks[n] - seen.ranks[slot] > QUICK_DELETE


@compiled
def weigh(
    records: Records, found: Found, memory: Memory, settings: TrustSettings, out: Weighed
) -> None:
    for n in range(len(records.ticks)):
        _look_ahead(records, found, memory, min(n + 2, len(records.ticks) - 1))
        tick, author = records.ticks[n], records.accounts[n]
        if records.kinds[n] == _DELETE:
            _account_at(memory, author, tick)["quick_deletes"] += 1
        if records.kinds[n] != _POST:
            continue
        account = _account_at(memory, author, tick)
        account["pace"] += 1
        account["posts"] += 1
        account["reposts"] += records.is_repost[n]
        first, last = found.offsets[n], found.offsets[n + 1]
        stuffing = max(1.0, _count_tags(found, first, last) / settings.most_tags)
        weight = records.profile_weights[n] * _conduct_weight(account, settings) / stuffing
        out.posts[n] = round(FULL_WEIGHT * weight)
        out.is_stranger[n] = _is_stranger(memory, account, tick)
        out.is_deleter[n] = account["quick_deletes"] > 0.5
        for at in range(first, last):
            _, last_said = slots.claim(memory.said, slots.mix(author, found.keys[at]), tick)
            is_fresh = last_said == ABSENT or tick - last_said >= settings.voice_minutes * MINUTE
            out.voices[at] = out.posts[n] * is_fresh


@compiled
def _look_ahead(records: Records, found: Found, memory: Memory, n: int) -> None:
    slots.expect(memory.account_slots, records.accounts[n])
    for at in range(found.offsets[n], found.offsets[n + 1]):
        slots.expect(memory.said, slots.mix(records.accounts[n], found.keys[at]))


@compiled
def _account_at(memory: Memory, author: int, tick: int) -> Record:
    slot, last_seen = slots.claim(memory.account_slots, author, tick)
    account = memory.accounts[slot]
    is_new = last_seen == ABSENT
    if is_new:
        account["since"] = tick
    account["pace"] *= 0.0 if is_new else math.exp((last_seen - tick) / (10 * MINUTE))
    kept = 0.0 if is_new else math.exp((last_seen - tick) / (7 * DAY))
    account["posts"] *= kept
    account["reposts"] *= kept
    account["quick_deletes"] *= kept
    return account


@compiled
def _conduct_weight(account: Record, settings: TrustSettings) -> float:
    weight = min(1.0, settings.busy_posts / float(account["pace"])) ** 2
    if account["posts"] >= 20 and account["reposts"] > 0.95 * account["posts"]:
        weight *= 0.5
    if account["quick_deletes"] > 0.4 * account["posts"]:
        weight *= 0.1
    return weight


@compiled
def _is_stranger(memory: Memory, account: Record, tick: int) -> bool:
    """Whether the account has only just been seen, in a stream where that is unusual."""
    is_newcomer = bool(tick - account["since"] < HOUR)
    memory.newcomers[0] += (is_newcomer - memory.newcomers[0]) / 500
    return is_newcomer and bool(memory.newcomers[0] < 0.4)


@compiled
def _count_tags(found: Found, first: int, last: int) -> int:
    tags = 0
    for at in range(first, last):
        tags += found.forms[at] == TAG
    return tags
