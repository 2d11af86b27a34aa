"""What a topic needs, beyond its counts, to join a story or to lead one."""

from udfs.clock import MINUTE
from udfs.ranking.assessor import Assessor
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import Sort
from udfs.ranking.story import Story


def is_surging(candidate: Candidate, assessor: Assessor) -> bool:
    """By the count, and by enough distinct accounts whose posts are still there."""
    accounts = len(candidate.witnesses if candidate.is_held else candidate.standing())
    enough = max(assessor.scoring.min_accounts, 0.3 * len(candidate.witnesses))
    return bool(candidate.reading.until and candidate.label and accounts >= enough)


def may_join(candidate: Candidate, story: Story) -> bool:
    """Feeds copy every headline, so a word that some real people use too may join a listed story."""
    if candidate.is_held == story.is_held:
        return True
    has_people = candidate.verdict is not None and candidate.verdict.organic >= 3
    return candidate.is_held and has_people and candidate.sort != Sort.TAG


def leads_better(candidate: Candidate, lead: Candidate, tick: int, half_life: float) -> bool:
    if candidate.sort <= Sort.MENTION or candidate.is_held != lead.is_held:
        return False
    if candidate.is_name and lead.sort <= Sort.MENTION:
        return True
    margin = 1.2 if lead.is_name else 0.7
    is_better = candidate.merit(tick, half_life) > margin * lead.merit(tick, half_life)
    return is_better and candidate.is_name >= lead.is_name and lead.stem not in candidate.stem


def bar_to_leading(candidate: Candidate, tick: int, assessor: Assessor) -> str | None:
    """What keeps it from starting a story. Everyday words need more than a name does."""
    if candidate.sort == Sort.UNFIT:
        return "it is filler or profanity, which never names a trend"
    if tick - candidate.surprised > max(2 * MINUTE, candidate.span):
        return "its surge is no longer new"
    if candidate.is_loose_phrase:
        if len({word.islower() for word in candidate.spellings[0].split()}) > 1:
            return "it is a name beside a plain word, not a phrase"
    elif candidate.sort > Sort.COMMON:
        return None
    if candidate.reading.surprise < 1.5:
        return "everyday words must surge half as surely again"
    return None if assessor.gloss(candidate, tick).parse.is_noun else "it is not used as a noun"
