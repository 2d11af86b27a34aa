"""A linear model over cues, with weights estimated from a labelled lexicon."""

import tomllib
from collections import defaultdict
from collections.abc import Iterable
from importlib.resources import files

from udfs.categories.cues import Cues

# A sure cue settles a post alone. A hint has other meanings, and needs company.
_WORTH = {"sure": 1.0, "hints": 0.35}
_MOST_FROM_A_POST = 1.5


class Model:
    """The lexicon has a table for each label. A cue under several labels is shared between them."""

    def __init__(self, lexicon: str) -> None:
        tables = tomllib.loads(files(__package__).joinpath(lexicon).read_text(encoding="utf-8"))
        listed: dict[str, dict[str, float]] = defaultdict(dict)
        for label, table in tables.items():
            for strength, cues in table.items():
                for cue in cues.split():
                    listed[cue][label] = _WORTH[strength]
        self._weights = {
            cue: {
                label: worth * max(worths.values()) / sum(worths.values())
                for label, worth in worths.items()
            }
            for cue, worths in listed.items()
        }
        self._cues = Cues(listed)

    def evidence(self, texts: Iterable[str], besides: str = "") -> dict[str, float]:
        """The mean evidence a text for each label. Copies count once, and no text can dominate.

        The cues in `besides` are passed over.
        """
        known = self._cues.found_in(besides)
        distinct = dict.fromkeys(texts)
        totals: dict[str, float] = defaultdict(float)
        for text in distinct:
            for label, score in self._scores(self._cues.found_in(text) - known).items():
                totals[label] += min(score, _MOST_FROM_A_POST) / len(distinct)
        return totals

    def _scores(self, cues: set[str]) -> dict[str, float]:
        scores: dict[str, float] = defaultdict(float)
        for cue in sorted(cues):  # Sums of floats depend on their order.
            for label, weight in self._weights[cue].items():
                scores[label] += weight
        return scores
