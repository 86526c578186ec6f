"""Fitting a logistic regression, by Newton's method."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from apps.context.model import Regression, Signals

Numbers = NDArray[np.float64]

#: The cost of a weight's size, for signals that are scaled to a spread of 1.
_PULL_TO_ZERO = 1e-4
_MOST_STEPS = 50


@dataclass(frozen=True)
class Examples:
    """What one query teaches: a row of signals for each example, the right answer, and how much it counts."""

    set_name: str
    #: Each group of a set counts as much as `group_weight` says, however many queries it has.
    group: Hashable
    group_weight: float
    signals: dict[str, Numbers]
    targets: Numbers
    weights: Numbers


def examples_of(
    set_name: str, group: Hashable, group_weight: float, signals: Signals, targets: ArrayLike, weights: ArrayLike = 1
) -> Examples:
    """Signals and weights are broadcast to the shape of the targets."""

    def flat(values: ArrayLike) -> Numbers:
        return np.broadcast_to(values, np.shape(targets)).astype(np.float64).ravel()

    columns = {name: flat(values) for name, values in signals.items()}
    return Examples(set_name, group, group_weight, columns, flat(targets), flat(weights))


def fit(examples: Sequence[Examples]) -> Regression:
    if not examples:
        return Regression(0, {})
    sizes = Counter((each.set_name, each.group) for each in examples)
    names = list(examples[0].signals)
    values = np.array([np.concatenate([each.signals[name] for each in examples]) for name in names]).T
    targets = np.concatenate([each.targets for each in examples])
    weights = np.concatenate([each.weights * each.group_weight / sizes[each.set_name, each.group] for each in examples])

    means, spreads = values.mean(axis=0), values.std(axis=0)
    spreads[spreads == 0] = 1
    scaled = np.column_stack([(values - means) / spreads, np.ones(len(values))])
    *slopes, intercept = _minimise(scaled, targets, weights / weights.sum())
    unscaled = np.array(slopes) / spreads
    return Regression(float(intercept - unscaled @ means), dict(zip(names, unscaled.tolist(), strict=True)))


def _minimise(values: Numbers, targets: Numbers, weights: Numbers) -> Numbers:
    penalty = np.diag([_PULL_TO_ZERO] * (values.shape[1] - 1) + [1e-6])  # The intercept is all but free.
    fitted = np.zeros(values.shape[1])
    for _ in range(_MOST_STEPS):
        chances = np.exp(-np.logaddexp(0, -values @ fitted))
        gradient = values.T @ (weights * (chances - targets)) + penalty @ fitted
        curvature = (values.T * (weights * chances * (1 - chances))) @ values + penalty
        step = np.linalg.solve(curvature, gradient)
        largest = np.abs(step).max()
        fitted -= step / max(largest, 1)  # A full step can overshoot while it is far from the minimum.
        if largest < 1e-4:
            break
    return fitted
