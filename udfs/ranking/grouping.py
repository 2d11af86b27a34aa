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
MOST_ALIASES = 15
_SAME_MOMENT = 3 * MINUTE
_SAME_MOMENT_BOOST = 3


def kinship(candidate: Candidate, lead: Candidate, members: Sequence[Candidate]) -> float:
    """How far `candidate` is talk of the same thing as the story that `lead` leads."""
    if is_variant(candidate, lead):
        return 1.0
    others = [m for m in members if m is not candidate and m is not lead]
    anchors = [lead, *(m for m in others if _stands_for(m, lead, candidate))]
    by_chance = max(anchor.reading.share for anchor in anchors)
    forward = candidate.overlap([anchor.topic for anchor in anchors], by_chance)
    backward = lead.overlap([candidate.topic], candidate.reading.share)
    if candidate.is_name and lead.is_name:
        # News within a long event: a new name is its own story, though its posts carry the tag.
        is_later = lead.surprised < candidate.surged - 5 * MINUTE
        return min(forward, 2 * backward) if is_later else max(forward, backward)
    if abs(candidate.surged - (lead.surged if candidate.is_name else lead.grew)) <= _SAME_MOMENT:
        # Most who shout "goal" name nobody, so a few shared posts are enough.
        return max(forward, backward) * _SAME_MOMENT_BOOST
    return min(forward, backward) if candidate.is_name else max(forward, backward)


def is_variant(one: Candidate, other: Candidate) -> bool:
    """The same word with and without accents."""
    return one.stem == other.stem


def aliases_of(name: str, lead: Candidate, members: Sequence[Candidate]) -> list[str]:
    """The lead's other spellings, then the other topics: names before plain words."""
    others = [m for m in members if m is not lead and m.sort > Sort.UNFIT]
    others.sort(key=lambda m: (not is_variant(m, lead), m.sort <= Sort.MENTION, -m.top, m.topic))
    by_stem = {member.stem: member for member in members}
    shown = (m for m in others[: 2 * MOST_ALIASES] if _holds_together(m, by_stem))
    found = [*lead.spellings, *(member.spellings[0] for member in shown)]
    return [alias for alias in dict.fromkeys(found) if alias != name][:MOST_ALIASES]


def _stands_for(member: Candidate, lead: Candidate, candidate: Candidate) -> bool:
    """Whether a post that has `member` is surely of the story, for the purpose of `candidate`."""
    return is_variant(member, lead) or (not candidate.is_name and member.sort >= Sort.RARE)


def _holds_together(member: Candidate, by_stem: dict[str, Candidate]) -> bool:
    """Two plain words are a phrase only if they are mostly used in it: not "Agüero scores"."""
    if not member.is_loose_phrase:
        return True
    parts = [by_stem[s] for s in map(fold, member.spellings[0].split()) if s in by_stem]
    return bool(parts) and all(part.overlap([member.topic], 0) >= 0.4 for part in parts)
