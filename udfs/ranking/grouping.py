"""Which story a surging topic belongs to.

A name is compared with a story's lead alone. Were it compared with every member, two goals would
become one story by way of the word "goal".
"""

from collections.abc import Sequence

from udfs.clock import MINUTE
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import Sort
from udfs.topics.spelling import fold

JOINS_AT = 0.3
LEAVES_AT = 0.1


def kinship(candidate: Candidate, lead: Candidate, members: Sequence[Candidate]) -> float:
    """How far, up to 1, `candidate` is talk of the same thing as the story that `lead` leads."""
    if is_variant(candidate, lead):
        return 1.0
    is_name = candidate.sort >= Sort.TAG
    anchors = [
        member
        for member in members
        if member is not candidate
        and (is_variant(member, lead) or (not is_name and member.sort >= Sort.RARE))
    ]
    by_chance = max(anchor.reading.share for anchor in [lead, *anchors])
    forward = candidate.overlap([lead.topic, *(anchor.topic for anchor in anchors)], by_chance)
    backward = lead.overlap([candidate.topic], candidate.reading.share)
    if is_name and lead.sort <= Sort.COMMON:
        return min(forward, backward)
    if is_name and lead.surprised < candidate.surprised - 5 * MINUTE:
        # News within a long event: a new name is its own story, though its posts carry the tag.
        return min(forward, 2 * backward)
    return max(forward, backward)


def is_variant(one: Candidate, other: Candidate) -> bool:
    """The same word with and without accents."""
    return one.stem == other.stem


def aliases_of(name: str, lead: Candidate, members: Sequence[Candidate]) -> list[str]:
    """The lead's other spellings, then the other topics: names before plain words."""
    others = sorted(
        (
            m
            for m in members
            if m is not lead and m.sort > Sort.UNFIT and _holds_together(m, members)
        ),
        key=lambda m: (not is_variant(m, lead), m.sort <= Sort.MENTION, -m.peak, m.topic),
    )
    found = [*lead.spellings, *(member.spellings[0] for member in others)]
    return [alias for alias in dict.fromkeys(found) if alias != name][:15]


def _holds_together(member: Candidate, members: Sequence[Candidate]) -> bool:
    """Two words are a phrase only if one of them is mostly used in it: not "Agüero scores"."""
    words = member.spellings[0].split()
    if len(words) == 1 or member.sort == Sort.PROPER:
        return True
    stems = set(map(fold, words))
    parts = [m for m in members if m.stem in stems]
    return all(part.overlap([member.topic], 0) >= 0.5 for part in parts)
