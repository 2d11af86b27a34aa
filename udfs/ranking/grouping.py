"""Which story a surging topic belongs to.

A name is compared with a story's lead alone. Were it compared with every member, two goals would
become one story by way of the word "goal".
"""

from collections.abc import Sequence

from udfs.clock import MINUTE
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import Sort
from udfs.topics.affixes import SHORTEST_STEM
from udfs.topics.spelling import fold

JOINS_AT = 0.3
LEAVES_AT = 0.1
MOST_ALIASES = 15
SAME_MOMENT = 3 * MINUTE
_SAME_MOMENT_BOOST = 3
_SHORTEST_CORE = 5  # Fewer letters stand inside a tag by chance.
_INFLECTED = {"cs", "el", "et", "fi", "hr", "hu", "lt", "lv", "pl", "ro", "sk", "sl", "sr", "tr"}
_LONGEST_ENDING = 5


def kinship(candidate: Candidate, lead: Candidate, members: Sequence[Candidate]) -> float:
    """How far `candidate` is talk of the same thing as the story that `lead` leads."""
    is_name = candidate.label.is_name
    if is_variant(candidate, lead) or were_one_story(candidate, lead):
        return 1.0
    if _tag_names(candidate, lead) or _tag_names(lead, candidate):
        return 1.0
    others = [m for m in members if m is not candidate and m is not lead]
    anchors = [lead, *(m for m in others if _stands_for(m, lead, is_name))]
    by_chance = max(anchor.reading.share for anchor in anchors)
    forward = candidate.sample.overlap([anchor.topic for anchor in anchors], by_chance)
    backward = lead.sample.overlap([candidate.topic], candidate.reading.share)
    if is_name and lead.label.is_name:
        # News within a long event: a new name is its own story, though its posts carry the tag.
        is_later = lead.surprised < candidate.surged - 5 * MINUTE
        return min(forward, 2 * backward) if is_later else max(forward, backward)
    if abs(candidate.surged - (lead.surged if is_name else lead.grew)) <= SAME_MOMENT:
        # Most who shout "goal" name nobody, so a few shared posts are enough.
        shared = max(forward, backward) * _SAME_MOMENT_BOOST
        return shared if shared > JOINS_AT else max(shared, _same_setting(candidate, lead))
    return min(forward, backward) if is_name else max(forward, backward)


def is_variant(one: Candidate, other: Candidate) -> bool:
    """The same word with and without accents, or in two of its cases."""
    a, b = one.label, other.label
    if a.stem == b.stem or a.spelt_out == b.spelt_out:
        return True
    return a.lang in _INFLECTED and _are_cases(a.stem, b.stem) and _surged_together(one, other)


def _are_cases(one: str, other: str) -> bool:
    """Warszawa and Warszawie. Keys cannot join them, as they are the same in every language."""
    short, long = sorted(map(len, (one, other)))
    stem = max(SHORTEST_STEM, short - 2, long - _LONGEST_ENDING)
    return one[:stem] == other[:stem] and (one + other).isalpha()


def _surged_together(one: Candidate, other: Candidate) -> bool:
    return abs(one.surged - other.surged) <= max(SAME_MOMENT, one.span, other.span)


def were_one_story(one: Candidate, other: Candidate) -> bool:
    """Topics that outlast their story's lead stay together, or each would take a row."""
    return one.former_story == other.former_story != 0


def aliases_of(name: str, lead: Candidate, members: Sequence[Candidate]) -> list[str]:
    """The lead's other spellings, then the other topics: names before plain words."""

    def order(member: Candidate) -> tuple[bool, bool, float, int]:
        is_plain = member.label.sort <= Sort.MENTION
        return not is_variant(member, lead), is_plain, -member.top, member.topic

    others = sorted((m for m in members if m is not lead and m.label.sort > Sort.UNFIT), key=order)
    by_stem = {member.label.stem: member for member in members}
    shown = (m for m in others[: 2 * MOST_ALIASES] if _holds_together(m, by_stem))
    found = [*lead.label.spellings, *(member.label.spellings[0] for member in shown)]
    return [alias for alias in dict.fromkeys(found) if alias != name][:MOST_ALIASES]


def _stands_for(member: Candidate, lead: Candidate, for_a_name: bool) -> bool:
    """Whether a post that has `member` is surely of the story."""
    return is_variant(member, lead) or (not for_a_name and member.label.sort >= Sort.RARE)


def is_abbreviation(one: str, other: str) -> bool:
    """Either of the other. Nobody writes "KDB" and "Kevin De Bruyne" in one post."""
    short, long = sorted((one, other), key=len)
    return len(short) > 1 and short == "".join(word[0] for word in long.split()).upper()


def _tag_names(tag: Candidate, name: Candidate) -> bool:
    """Those who write #RIPBowie need not write "David Bowie" too, so the two share few posts."""
    core = name.label.core
    is_within = len(core) >= _SHORTEST_CORE and core in tag.label.stem
    return is_within and tag.label.sort == Sort.TAG and abs(tag.surged - name.surged) <= SAME_MOMENT


def _same_setting(one: Candidate, other: Candidate) -> float:
    """An everyday word is of a story when most posts of both are about some third thing."""
    if Sort.COMMON not in (one.label.sort, other.label.sort):
        return 0.0
    shared = one.sample.companions(0.6) & other.sample.companions(0.6)
    return JOINS_AT + 0.01 if shared else 0.0


def _holds_together(member: Candidate, by_stem: dict[str, Candidate]) -> bool:
    """Two plain words are a phrase only if they are mostly used in it: not "Agüero scores"."""
    if not member.label.is_loose_phrase:
        return True
    parts = [by_stem[s] for s in map(fold, member.label.spellings[0].split()) if s in by_stem]
    return bool(parts) and all(part.sample.overlap([member.topic]) >= 0.4 for part in parts)
