"""A panel: some of the gallery's witnesses, oldest first, and what they say."""

import math
from collections.abc import Collection, Iterator

import numpy as np

from udfs.compiled import Array, compiled
from udfs.evidence.gallery import Gallery
from udfs.evidence.witness import Witness, mentions_by
from udfs.topics.scanner import MOST_TOPICS

RECENT = 32
_TALLY = 1 << (RECENT * MOST_TOPICS).bit_length()  # A hash table that recent posts cannot fill.

Use = tuple[str, int, int]  # A post's text and given topics, and the start and end of one topic.


class Panel:
    __slots__ = ("gallery", "seats")

    def __init__(self, gallery: Gallery, seats: Array) -> None:
        self.gallery, self.seats = gallery, seats

    def __len__(self) -> int:
        return len(self.seats)

    def __iter__(self) -> Iterator[Witness]:
        return map(self.gallery.witnesses.__getitem__, self.fact("witness").tolist())

    def facts(self) -> Array:
        return self.gallery.facts.take(self.seats)

    def fact(self, name: str) -> Array:
        return self.gallery.facts[name][self.seats]

    def only(self, chosen: Array | list[int] | slice) -> Panel:
        return Panel(self.gallery, self.seats[chosen])

    def standing(self) -> Panel:
        """Those that have not been removed."""
        return self.only(~self.fact("is_gone"))

    def without(self, accounts: list[int]) -> Panel:
        seats, unwanted = self.seats.copy(), np.array(accounts, np.int64)
        return Panel(self.gallery, seats[: _keep_others(self.gallery.facts, seats, unwanted)])

    def uses_of(self, topic: int) -> list[Use]:
        """Where each has `topic`, which it does exactly once."""
        spans = np.zeros((2, len(self.seats)), np.int64)
        _find_spans(self.gallery.facts, self.gallery.mentions, self.seats, topic, spans)
        return list(zip([w.text + w.given for w in self], *spans.tolist(), strict=True))

    def overlap(self, topics: Collection[int], by_chance: float = 0) -> float:
        """The share of recent posts that have any of `topics`, beyond what chance would give."""
        gallery, recent = self.gallery, self.seats[-RECENT:]
        shared = _posts_with(gallery.facts, gallery.mentions, recent, np.fromiter(topics, np.int64))
        by_chance = min(by_chance, 0.6)
        return ((shared / len(recent) if shared > 1 else 0) - by_chance) / (1 - by_chance)

    def companions(self, share: float) -> set[int]:
        """The topics that at least `share` of recent posts have."""
        gallery, recent = self.gallery, self.seats[-RECENT:]
        least = max(math.ceil(share * len(recent)), 1)
        counts, (topics, found) = np.zeros(_TALLY, np.uint8), np.empty((2, _TALLY), np.int64)
        size = _said_by(gallery.facts, gallery.mentions, recent, least, topics, counts, found)
        return set(found[:size].tolist())


@compiled
def _keep_others(facts: Array, seats: Array, accounts: Array) -> int:
    kept = 0
    for seat in seats:
        own, matches = facts[seat]["account"], 0
        for at in range(len(accounts)):
            matches += accounts[at] == own
        seats[kept], kept = seat, kept + (matches == 0)
    return kept


@compiled
def _find_spans(facts: Array, mentions: Array, seats: Array, topic: int, spans: Array) -> None:
    for n, seat in enumerate(seats):
        for at in mentions_by(facts[seat]):
            mention = mentions[at]
            if mention["topic"] == topic:
                spans[0, n], spans[1, n] = mention["start"], mention["start"] + mention["length"]


@compiled
def _posts_with(facts: Array, mentions: Array, seats: Array, topics: Array) -> int:
    posts = 0
    for seat in seats:
        has_any = False
        for at in mentions_by(facts[seat]):
            for topic in topics:
                has_any |= mentions[at]["topic"] == topic
        posts += has_any
    return posts


@compiled
def _said_by(
    facts: Array,
    mentions: Array,
    seats: Array,
    least: int,
    topics: Array,
    counts: Array,
    found: Array,
) -> int:
    """Fill `found` with the topics of `least` posts. `topics` and `counts` are a hash table."""
    size = 0
    for seat in seats:
        for at in mentions_by(facts[seat]):
            topic = found[size] = mentions[at]["topic"]
            slot = topic >> 1 & _TALLY - 1
            while counts[slot] and topics[slot] != topic:
                slot = slot + 1 & _TALLY - 1
            topics[slot], counts[slot] = topic, counts[slot] + 1
            size += counts[slot] == least
    return size
