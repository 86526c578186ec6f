"""The fit runs from end to end, on sets far too small to give a usable model."""

import json
from pathlib import Path

import numpy as np
import pytest

from apps.context.model import FITTED, ContextModel
from apps.search.relevance import WEIGHTS_FILE
from benchmarks.datasets import read_sets
from benchmarks.fitting import logistic, search
from benchmarks.fitting.everything import fit_context, fit_search
from benchmarks.fitting.teams import load_team

SETS = read_sets(Path(__file__).with_name("sets"))


def signals_of(model):
    return {part: set(regression.weights) for part, regression in vars(model).items()}


def test_one_run_fits_search_and_context_with_the_signals_that_the_server_reads(db, tmp_path, capsys):
    fit_search(SETS, tmp_path, tmp_path / "weights.json", tmp_path / "thresholds.json")
    fit_context(SETS, tmp_path, tmp_path / "model.json")

    report = capsys.readouterr().out
    assert "chat, text only" in report
    assert [f"Context on {name}, left out of the fit" in report for name in SETS] == [True] * 4
    assert signals_of(ContextModel.read(tmp_path / "model.json")) == signals_of(FITTED)
    teams = [load_team(name, scope, tmp_path) for name, [scope] in SETS.items()]
    profiles = search.fit_profiles(search.questions_of(teams, "tokens"), "tokens")
    assert set(profiles) < set(json.loads(WEIGHTS_FILE.read_text()))


def test_a_regression_finds_the_weights_that_made_its_examples():
    chance = np.random.default_rng(0)
    signals = {"helps": chance.normal(size=20_000), "noise": chance.normal(size=20_000)}
    targets = chance.random(20_000) < 1 / (1 + np.exp(1 - 2 * signals["helps"]))

    fitted = logistic.fit([logistic.examples_of("set", "group", 1, signals, targets)])

    assert fitted.bias == pytest.approx(-1, abs=0.1)
    assert fitted.weights == pytest.approx({"helps": 2, "noise": 0}, abs=0.1)
