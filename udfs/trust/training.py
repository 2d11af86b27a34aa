"""Fitting the weights of evidence to moderators' verdicts.

Moderators see only what was held, which is no fair sample of topics. So the fit starts from the
weights in use, and leaves them only as far as the verdicts insist.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from udfs.trust.campaigns import chance_of_campaign, strength
from udfs.trust.settings import TrustSettings

_LEEWAY, _BIAS_LEEWAY = 3.0, 0.5  # The standard deviations of the prior, in log-odds.
_STEPS = 5_000


class Example(NamedTuple):
    signals: Mapping[str, float]
    is_campaign: bool


class Marks(NamedTuple):
    fakes_listed: int
    real_held: int
    log_loss: float


def fit(examples: Sequence[Example], start: TrustSettings) -> TrustSettings:
    """Logistic regression. No weight goes below zero, or a campaign could buy it as an alibi."""
    names = list(start.evidence_weights)
    evidence = np.array([[1, *(strength(e.signals.get(n, 0)) for n in names)] for e in examples])
    truth = np.array([example.is_campaign for example in examples])
    prior = np.array([start.evidence_bias, *start.evidence_weights.values()])
    pull = np.array([_BIAS_LEEWAY, *[_LEEWAY] * len(names)]) ** -2
    step = 1 / (evidence.T @ evidence.sum(axis=1) / 4 + pull)  # Too short to overshoot.
    weights = prior.copy()
    for _ in range(_STEPS):
        errors = (1 + np.tanh(evidence @ weights / 2)) / 2 - truth
        weights -= step * (errors @ evidence + pull * (weights - prior))
        weights[1:] = weights[1:].clip(0)
    bias, *fitted = weights.round(2).tolist()
    changes = {"evidence_bias": bias, "evidence_weights": dict(zip(names, fitted, strict=True))}
    return start.model_copy(update=changes)


def mark(examples: Sequence[Example], settings: TrustSettings) -> Marks:
    judged = [(chance_of_campaign(e.signals, settings), e.is_campaign) for e in examples]
    losses = [-math.log(max(chance if fake else 1 - chance, 1e-6)) for chance, fake in judged]
    return Marks(
        fakes_listed=sum(fake and chance <= settings.hold_above for chance, fake in judged),
        real_held=sum(not fake and chance > settings.hold_above for chance, fake in judged),
        log_loss=sum(losses) / len(losses),
    )
