"""Fitting weights so that the relevant candidates of each query lead: a softmax loss, by Newton's method.

Each genre of memory has its own weights, drawn towards weights that all share. A genre with no examples gets those.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from apps.search.evidence import Flags
from benchmarks.fitting.logistic import Numbers

#: How dearly a genre pays for departing from the shared weights, and those for their size.
PULL_TOGETHER, PULL_TO_ZERO = 4e-4, 5e-5


@dataclass(frozen=True)
class Example:
    #: Each group counts the same, however many examples it has.
    group: str
    genre: int
    #: A row for each candidate, and a column for each signal.
    values: Numbers
    is_relevant: Flags


def fit(examples: Sequence[Example], allowed: Flags, never_negative: Flags) -> Numbers:
    """A row of weights for each genre. `allowed` says which of them may be other than zero."""
    examples, allowed = [each for each in examples if each.is_relevant.any()], allowed.copy()
    while True:
        weights = _minimise(examples, allowed)
        if not (negative := (weights < 0) & never_negative).any():
            return weights
        allowed &= ~negative


def _minimise(examples: Sequence[Example], allowed: Flags) -> Numbers:
    penalty, kept = _penalty(allowed), allowed.ravel()
    weights = np.zeros(allowed.shape)
    loss, gradient, curvature = _objective(examples, weights, penalty)
    for _ in range(30):
        flat_step = np.zeros(kept.size)
        flat_step[kept] = np.linalg.solve(curvature[np.ix_(kept, kept)], gradient[kept])
        if flat_step @ gradient < 1e-7:
            break
        step = flat_step.reshape(allowed.shape)
        while (trial := _objective(examples, weights - step, penalty))[0] > loss:
            step /= 2
        weights, (loss, gradient, curvature) = weights - step, trial
    return weights


def _penalty(allowed: Flags) -> Numbers:
    """The matrix of the quadratic cost of the weights."""
    genres, signals = allowed.shape
    penalty = np.zeros((genres, signals, genres, signals))
    for signal, users in enumerate(allowed.T.astype(float)):
        mean = np.outer(users, users) / max(users.sum(), 1)
        penalty[:, signal, :, signal] = PULL_TOGETHER * (np.diag(users) - mean) + PULL_TO_ZERO * mean
    return penalty.reshape(allowed.size, allowed.size)


def _objective(examples: Sequence[Example], weights: Numbers, penalty: Numbers) -> tuple[float, Numbers, Numbers]:
    """The loss, with its first and second derivatives."""
    flat, width = weights.ravel(), weights.shape[1]
    loss, gradient, curvature = flat @ penalty @ flat, 2 * penalty @ flat, 2 * penalty
    sizes = Counter(each.group for each in examples)
    for each in examples:
        share, own = 1 / (sizes[each.group] * len(sizes)), slice(each.genre * width, (each.genre + 1) * width)
        sums = each.values @ weights[each.genre]
        log_chances = sums - np.logaddexp.reduce(sums)
        chances, targets = np.exp(log_chances), each.is_relevant / each.is_relevant.sum()
        centred = each.values - chances @ each.values
        loss -= share * targets @ log_chances
        gradient[own] += share * (chances - targets) @ each.values
        curvature[own, own] += share * (centred.T * chances) @ centred
    return float(loss), gradient, curvature
