"""What a topic needs, beyond its counts, to be part of a story or to lead one.

A bar is given in words, which `groundswell explain` shows.
"""

from collections.abc import Mapping

from udfs.clock import MINUTE
from udfs.ranking.assessor import Assessor
from udfs.ranking.candidate import Candidate
from udfs.ranking.labels import Sort
from udfs.topics.spelling import key_of
from udfs.trust.campaigns import Verdict

_EVERYDAY_SURPRISE = 1.5
_EVERYDAY_RATIO = 5


def bar_to_joining(candidate: Candidate, assessor: Assessor) -> str | None:
    sample, scoring = candidate.sample, assessor.scoring
    if not candidate.reading.until:
        return "not yet enough evidence"
    accounts = len(sample if candidate.is_held else sample.standing())
    if not candidate.label.spellings or accounts < max(scoring.min_accounts, 0.3 * len(sample)):
        return "too few distinct accounts have posts that still stand"
    if candidate.verdict == Verdict.UNSURE:
        return "too few posts as yet to tell it from a campaign"
    if candidate.is_held and assessor.court.is_in_real_news(candidate.topic):
        return "a campaign has piled onto it, but it is part of real news"
    if not _surges_by_itself(candidate, assessor):
        return "it would not surge without its suspect accounts"
    return None


def _surges_by_itself(candidate: Candidate, assessor: Assessor) -> bool:
    reading, organic = candidate.reading, candidate.organic_share
    risen = assessor.scoring.min_ratio * reading.normal_share * reading.posts
    floor = reading.floor if candidate.verdict == Verdict.MIXED else 0
    if not candidate.story and reading.voices * organic < max(risen, floor):
        return False
    campaigns = _campaigns_beside(candidate, assessor)
    if not (campaigns and (borrowed := candidate.sample.overlap(campaigns))):
        return True
    if not candidate.label.is_name:
        # A word serves many slogans, so its own sample may miss what gives each of them away.
        organic *= 1 - assessor.spokespeople(candidate).overlap(campaigns)
    return reading.voices * min(organic, 1 - borrowed) >= max(risen, reading.floor)


def _campaigns_beside(candidate: Candidate, assessor: Assessor) -> set[int]:
    """A slogan's everyday words have real users too, who must not carry them onto the board."""
    if candidate.is_held or (candidate.story and candidate.label.is_name):
        return set()
    suspect = [Verdict.CAMPAIGN] if candidate.label.is_name else [Verdict.CAMPAIGN, Verdict.UNSURE]
    return assessor.court.under(suspect, candidate.sample.companions(0.3))


def bar_to_leading(
    candidate: Candidate, others: Mapping[int, Candidate], tick: int, assessor: Assessor
) -> str | None:
    """Everyday words need more than a name does."""
    label, reading = candidate.label, candidate.reading
    if label.sort == Sort.UNFIT:
        return "filler, profanity and handles that are not talked about never name a trend"
    if any(others[whole].label.is_name for whole in label.wholes if whole in others):
        return "it is only a part of a longer name"
    if tick - candidate.surprised > max(5 * MINUTE, candidate.span):
        return "its surge is no longer new"
    if candidate.is_held and _is_copy_of_real_news(candidate, others, assessor):
        return "it is only in copies of a headline about something that real people talk of"
    if not label.is_name and reading.voices * candidate.organic_share < reading.floor / 2:
        return "too few of those who use the word now look real"
    if label.is_loose_phrase:
        parts = [others.get(key_of(word)) for word in label.spellings[0].split()]
        if any(part and part.story for part in parts) or _is_mixed_case(label.spellings[0]):
            return "its words only happen to stand side by side"
    elif label.is_name or label.sort == Sort.MENTION or label.is_coinage:
        return None
    is_slight = reading.surprise < _EVERYDAY_SURPRISE or reading.ratio < _EVERYDAY_RATIO
    if is_slight and (label.sort == Sort.COMMON or label.is_loose_phrase):
        return "an everyday word must rise further than a name"
    return None if assessor.gloss(candidate, tick).parse.is_noun else "it is not used as a noun"


def leads_better(candidate: Candidate, lead: Candidate, tick: int, half_life: float) -> bool:
    new, old = candidate.label, lead.label
    if new.sort <= Sort.MENTION or new.is_name < old.is_name or new.wholes or old.stem in new.stem:
        return False
    if new.is_name and old.sort <= Sort.MENTION:
        return True
    margin = 0.5 if new.is_name > old.is_name else 1.2
    return candidate.merit(tick, half_life) > margin * lead.merit(tick, half_life)


def _is_copy_of_real_news(
    candidate: Candidate, others: Mapping[int, Candidate], assessor: Assessor
) -> bool:
    """Feeds copy every headline. That stays off the board, and is not worth a moderator's time."""
    if candidate.label.sort == Sort.TAG and assessor.organic_accounts(candidate) < 3:
        return False
    real = assessor.court.under([Verdict.CLEAN, Verdict.MIXED], candidate.sample.companions(0.4))
    return any(topic not in others or others[topic].label.sort >= Sort.RARE for topic in real)


def _is_mixed_case(phrase: str) -> bool:
    """A name beside a plain word: "goal Newcastle"."""
    return len({word.islower() for word in phrase.split()}) > 1
