"""A trend's own page: its posts, where they came from, and its series."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from udfs.clock import HOUR, MINUTE
from udfs.evidence import quotes
from udfs.evidence.panel import Panel
from udfs.evidence.witness import Witness
from udfs.places.tree import WORLD
from udfs.ranking.assessor import Assessor
from udfs.ranking.board import Detail
from udfs.ranking.candidate import Candidate
from udfs.ranking.reading import Reading
from udfs.ranking.story import Story

_MINUTES_A_DAY = 24 * 60
_SMALLEST_AGE_GROUP = 5  # Accounts. Fewer could be told apart.


def describe(story: Story, lead: Candidate, tick: int, assessor: Assessor) -> Detail:
    """Also brings the story's context and series up to date."""
    if story.has_news or story.detail is None:
        story.detail = _from_posts(story, assessor.people(lead, tick))
    _extend_series(story, lead.reading, tick)
    return replace(
        story.detail,
        related=[alias for alias in story.aliases if alias not in lead.label.spellings],
        series_start=60 * story.series_start,
        observed=story.observed,
        expected=story.expected,
    )


def _from_posts(story: Story, witnesses: Panel) -> Detail:
    telling = quotes.most_telling(witnesses)
    _choose_context(story, telling)
    # A moderator should see the posts behind a hold as they are, copies and all.
    shown = [w for w in witnesses if not w.sensitive][-20:] if story.is_held else telling
    places = Counter(witnesses.fact("place").tolist())
    del places[WORLD]
    ages = Counter([w.age_group for w in witnesses if w.age_group])
    return Detail(
        posts=list(map(quotes.quote, shown)),
        related=[],
        places={place: round(n / len(witnesses), 3) for place, n in places.most_common(10)},
        age_groups={
            group: round(n / ages.total(), 2)
            for group, n in ages.most_common()
            if n >= _SMALLEST_AGE_GROUP
        },
        series_start=0,
        observed=[],
        expected=[],
    )


def _choose_context(story: Story, telling: Sequence[Witness]) -> None:
    """The line stays while its post is still among the best, so that it does not flit."""
    if story.context and any(w.post == story.context_post for w in telling[:10]):
        return
    story.context, story.context_post = None, 0
    for witness in telling:
        if line := quotes.context_from(witness):
            story.context, story.context_post = line, witness.post
            return


def _extend_series(story: Story, reading: Reading, tick: int) -> None:
    """The last hour is taken from the reading. The day before it is kept, or spread from hours."""
    now, first = tick // MINUTE, reading.tick // MINUTE - 59
    if not story.observed:
        story.series_start, story.observed = _day_before(reading, first)
    kept = story.observed[: first - story.series_start]
    kept += [0] * (first - story.series_start - len(kept))
    observed = [*kept, *map(round, reversed(reading.minutes)), *[0] * (now - first - 59)]
    usual = round(reading.normal_share * reading.region_pace, 2)
    expected = [*story.expected, *[usual] * len(observed)][: len(observed)]
    extra = max(len(observed) - _MINUTES_A_DAY, 0)
    story.series_start += extra
    story.observed, story.expected = observed[extra:], expected[extra:]


def _day_before(reading: Reading, end: int) -> tuple[int, list[int]]:
    """From the first hour with posts up to the minute `end`, each hour's posts spread evenly."""
    hours = [*reading.hours]
    hours[1] = max(hours[1] + hours[0] - sum(reading.minutes), 0)  # What the minutes leave over.
    oldest = max((ago for ago in range(1, len(hours)) if hours[ago] >= 0.5), default=0)
    series: list[int] = []
    for ago in range(oldest, 0, -1):
        minutes = 60 if ago > 1 else end - (reading.tick // HOUR - 1) * 60
        pace = hours[ago] / minutes
        series += [round(pace * (minute + 1)) - round(pace * minute) for minute in range(minutes)]
    return end - len(series), series
