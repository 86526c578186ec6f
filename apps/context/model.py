"""The fitted model behind every choice that context makes. `make fit` writes its weights to model.json."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

MODEL_FILE = Path(__file__).with_name("model.json")

Chances = NDArray[np.float64]
#: Values by the signal's name: one number, or one for each candidate.
Signals = Mapping[str, ArrayLike]


@dataclass(frozen=True)
class Regression:
    """A logistic regression."""

    bias: float
    weights: Mapping[str, float]

    def steeper(self, factor: float) -> "Regression":
        return Regression(factor * self.bias, {name: factor * weight for name, weight in self.weights.items()})

    def chances(self, signals: Signals) -> Chances:
        log_odds = self.bias + sum(weight * np.asarray(signals[name]) for name, weight in self.weights.items())
        return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))


@dataclass(frozen=True)
class ContextModel:
    """One regression for each question. signals.py has what each of them reads."""

    #: How far is the task about the turns before it?
    follow_up: Regression
    #: Does any hit bear on the task?
    answerable: Regression
    #: If one does, is it this one?
    needed: Regression
    #: Does this later statement replace that earlier one?
    update: Regression
    #: Is this part of an end user's history needed?
    history: Regression

    @classmethod
    def read(cls, file: Path) -> "ContextModel":
        return cls(**{name: Regression(**fields) for name, fields in json.loads(file.read_text()).items()})


FITTED = ContextModel.read(MODEL_FILE)
