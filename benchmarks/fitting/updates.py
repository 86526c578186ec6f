"""Tuning the thresholds by which search puts a correction first, apps/search/update_thresholds.json."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace

import numpy as np

from apps.search.updates import Thresholds, asks_about_the_present, update_lifts
from benchmarks.fitting.search import Question, sums_of

_STEPS = (-0.1, -0.05, 0.05, 0.1)
#: The sets have few corrections, so a smaller gain in mean nDCG@10 than this comes from one or two questions.
_LEAST_GAIN = 0.002


def tune_thresholds(questions: Sequence[Question], start: Thresholds) -> Thresholds:
    """Move one threshold at a time, for as long as that helps."""
    questions = [each for each in questions if asks_about_the_present(each.ranking.query)]
    best, best_score = start, _mean_ndcg(questions, start)
    while True:
        trials = [
            replace(best, **{name: round(value + step, 2)})
            for name, value in asdict(best).items()
            for step in _STEPS
            if 0 < value + step < 1
        ]
        scores = [_mean_ndcg(questions, trial) for trial in trials]
        if max(scores) < best_score + _LEAST_GAIN:
            return best
        best, best_score = trials[int(np.argmax(scores))], max(scores)


def _mean_ndcg(questions: Sequence[Question], thresholds: Thresholds) -> float:
    by_group = defaultdict(list)
    for each in questions:
        ranking, sums = each.ranking, sums_of(each.ranking)
        evidence = ranking.evidence.of_columns(range(ranking.count))
        lifts = update_lifts(ranking.lookups, evidence, sums, len(sums), thresholds)
        by_group[each.group].append(each.ndcg(sums + lifts))
    return statistics.fmean(map(statistics.fmean, by_group.values()))
