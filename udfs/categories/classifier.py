"""A story's category, from its name and a sample of its posts."""

from collections.abc import Sequence
from functools import cache

from udfs.categories.model import Model

CATEGORIES = (
    "Sports",
    "Politics",
    "Entertainment",
    "Technology",
    "Business",
    "News",
    "Science",
    "Health",
    "Gaming",
)
_POSTS = 20
_NAME_WEIGHT = 0.25
_LEAST_LEAD = 1.4  # The winner's evidence over the runner-up's.


def categorise(name: str, texts: Sequence[str]) -> str | None:
    """One of `CATEGORIES`, or None when the evidence is thin or divided."""
    sample = set(texts[:_POSTS])
    size = max(1, len(sample))
    # The name is in every post, and speaks only once: a team called the Comets is not science.
    posts, title = _model().evidence(sorted(sample), besides=name), _model().evidence([name])
    weight = max(_NAME_WEIGHT, 1 / size)
    scores = [(posts.get(c, 0) + weight * title.get(c, 0), c) for c in CATEGORIES]
    (best, category), (second, _) = sorted(scores, reverse=True)[:2]
    # One stray cue says less in a small sample, so the bar falls as the sample grows.
    bar = 0.2 + 0.45 / size
    return category if best >= bar and best >= _LEAST_LEAD * second else None


@cache
def _model() -> Model:
    return Model("categories.toml")
