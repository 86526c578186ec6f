"""Fitting context's model, apps/context/model.json."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from apps.context import signals
from apps.context.model import ContextModel
from apps.context.shortlist import Shortlist, follow_up_signals, shortlist_of
from apps.search.evidence import Flags
from apps.search.updates import may_update
from benchmarks.fitting.cases import Case, Variant
from benchmarks.fitting.logistic import Examples, Numbers, examples_of, fit

#: A derived case counts for less than one that a set's authors labelled.
_WEIGHTS = {
    Variant.AS_ASKED: 1,
    Variant.HISTORY: 1,
    Variant.UNRELATED: 0.3,
    Variant.MOVED_ON: 0.3,
    Variant.BURIED: 0.3,
    Variant.SMALL_POOL: 0.05,
    Variant.NOT_EMBEDDED: 0.05,
}
#: Where a query has no correction among its labels, nobody has looked for one.
_WEIGHT_OF_UNCORRECTED = 0.2
#: What missing a needed entry costs, against telling a needless one. A message is short and seldom says enough
#: alone. A needless passage takes much of the budget, and a needless rule may be obeyed.
_COST_OF_A_MISSED = {"message": 3, "preference": 2, "passage": 0.6, "rule": 0.7, "other": 1.7}
#: What staying silent on a task that has an answer costs, against speaking on one that has none. A team has chosen
#: to upload its documents, and many a task needs a section that it hardly resembles.
_COST_OF_WRONG_SILENCE = {"passage": 3, "other": 1.4}
#: The bar is low, so that a task gets all that it may need. A doubt whether it needs anything would then never
#: bring a hit under the bar, unless the log-odds of `answerable` were made this many times as steep.
_STEEPNESS_OF_ANSWERABLE = 3
#: Likewise, a small share for turns on another subject would be enough to bring that subject along.
_STEEPNESS_OF_FOLLOW_UP = 1.5
#: Search did not find an answer that is not among so many hits, so its case teaches nothing about silence.
_HITS_THAT_COUNT_AS_FOUND = 15


def fit_model(cases: Sequence[Case]) -> ContextModel:
    follow_up = fit([each for case in cases for each in _follow_up(case)]).steeper(_STEEPNESS_OF_FOLLOW_UP)
    judged = [_Judged(case, shortlist_of(case.gathered, follow_up)) for case in cases]
    shared = [each for each in judged if not each.case.gathered.history]
    answerable = fit([examples for each in shared for examples in _answerable(each)])
    return ContextModel(
        follow_up=follow_up,
        answerable=answerable.steeper(_STEEPNESS_OF_ANSWERABLE),
        needed=fit([examples for each in shared for examples in _needed(each)]),
        update=fit([examples for each in judged for examples in _update(each)]),
        history=fit([examples for each in judged for examples in _history(each)]),
    )


@dataclass(frozen=True)
class _Judged:
    case: Case
    hits: Shortlist

    def among(self, ids: set[str]) -> Flags:
        return np.array([id in ids for id in self.hits.ids])

    @property
    def weight(self) -> float:
        return _WEIGHTS[self.case.variant]


def _follow_up(case: Case) -> Iterator[Examples]:
    """The target is how much better the recent turns rank what is needed than the task does."""
    gathered = case.gathered
    if case.variant not in (Variant.AS_ASKED, Variant.MOVED_ON) or not (gathered.by_task and gathered.by_turns):
        return
    by_task, by_turns = gathered.by_task, gathered.by_turns
    if (is_needed := np.isin(by_task.evidence.ids, list(case.needed))).any():
        of_task, of_turns = (np.exp(signals.log_shares(each.relevance)) @ is_needed for each in (by_task, by_turns))
        target = of_turns / (of_task + of_turns)
    elif case.variant == Variant.MOVED_ON:
        target = 0
    else:
        return
    values = follow_up_signals(by_task, by_turns)
    yield examples_of(case.team.set_name, case.variant, _WEIGHTS[case.variant], values, [target])


def _answerable(judged: _Judged) -> Iterator[Examples]:
    case = judged.case
    is_found = judged.among(case.needed)[:_HITS_THAT_COUNT_AS_FOUND].any()
    if (is_found or not case.needed) and case.variant != Variant.MOVED_ON:
        values = signals.answerable_signals(judged.hits, for_end_user="end_user" in case.query)
        cost = _COST_OF_WRONG_SILENCE["passage" if judged.hits.evidence.is_chunk[0] else "other"] if is_found else 1
        yield examples_of(case.team.set_name, (case.variant, is_found), judged.weight, values, [is_found], cost)


def _needed(judged: _Judged) -> Iterator[Examples]:
    case, is_needed = judged.case, judged.among(judged.case.needed)
    if is_needed.any():
        values = signals.needed_signals(judged.hits)
        yield examples_of(case.team.set_name, case.variant, judged.weight, values, is_needed, _costs(judged))


def _history(judged: _Judged) -> Iterator[Examples]:
    case, is_needed = judged.case, judged.among(judged.case.needed)
    if case.gathered.history and is_needed.any():
        values = signals.history_signals(judged.hits, case.gathered.history)
        yield examples_of(case.team.set_name, case.variant, judged.weight, values, is_needed, _costs(judged))


def _costs(judged: _Judged) -> Numbers:
    evidence = judged.hits.evidence
    sorts = {
        "passage": evidence.is_chunk,
        "preference": evidence.is_conversation & evidence.sets_a_rule,
        "message": evidence.is_conversation,
        "rule": evidence.sets_a_rule,
    }
    costs = [_COST_OF_A_MISSED[sort] for sort in sorts]
    cost_of_a_miss = np.select(list(sorts.values()), costs, _COST_OF_A_MISSED["other"])
    return np.where(judged.among(judged.case.needed), cost_of_a_miss, ~judged.among(judged.case.harmless))


def _update(judged: _Judged) -> Iterator[Examples]:
    """Pairs of a statement on the task's matter and a later one. Only a labelled correction updates the earlier."""
    case, evidence = judged.case, judged.hits.evidence
    if case.variant not in (Variant.AS_ASKED, Variant.HISTORY):
        return
    is_needed, is_outdated = judged.among(case.needed), judged.among(case.outdated)
    rows = np.flatnonzero((is_needed | is_outdated) & ~evidence.by_assistant).tolist()
    older = evidence.of_columns(rows)
    is_update = is_outdated[rows, None] & is_needed
    is_labelled = is_update | ~(is_needed | judged.among(case.harmless))
    weights = may_update(older, evidence) & is_labelled
    if weights.any():
        values = signals.update_signals(older, evidence, judged.hits.leading.lookups)
        group_weight = 1 if is_outdated.any() else _WEIGHT_OF_UNCORRECTED
        yield examples_of(case.team.set_name, is_outdated.any(), group_weight, values, is_update, weights)
