"""Whether posts are about a disaster or a death."""

from collections.abc import Sequence
from functools import cache

from udfs.categories.model import Model

_TEXTS = 60
_LEAST_EVIDENCE = 0.12  # Low, since an advert beside a tragedy costs more than one withheld.


def is_grave(texts: Sequence[str]) -> bool:
    """Pass a trend's name, aliases and context line, and any of its posts."""
    sample = set(texts[:_TEXTS])
    evidence = _model().evidence(sorted(sample)).get("grave", 0)
    # A lone hint, such as "dead" or "fire", is mostly slang.
    return evidence >= _LEAST_EVIDENCE and evidence * len(sample) > 0.5


@cache
def _model() -> Model:
    return Model("grave.toml")
