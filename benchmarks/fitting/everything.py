"""One run of the fit: search first, since context reads its relevance."""

import json
import statistics
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from apps.context.model import ContextModel
from apps.context.recalling import preview_context
from apps.search import updates
from benchmarks.datasets import Scope
from benchmarks.fitting import search
from benchmarks.fitting.cases import cases_of, request_for
from benchmarks.fitting.context import fit_model
from benchmarks.fitting.teams import Form, Team, load_team
from benchmarks.fitting.updates import tune_thresholds
from benchmarks.labels import figures_of, means_by_kind

Sets = dict[str, list[Scope]]


def fit_search(sets: Sets, records: Path, weights_file: Path, thresholds_file: Path) -> None:
    """New weights are written only if, on sets that they never saw, they do better than today's."""
    scopes = [(name, scope) for name, of_set in sets.items() for scope in of_set]
    teams = [load_team(name, scope, records) for name, scope in scopes]
    teams += [load_team(name, scope, records, Form.TEXT_ONLY) for name, scope in scopes if scope.is_conversation]
    questions = {basis: search.questions_of(teams, basis) for basis in search.LIKENESS_TOTAL}

    scores = search.left_out_scores(questions["tokens"], "tokens")
    print("Search, nDCG@10 without the lift for corrections: with today's weights, and left out of a new fit")
    for group, (today, left_out) in scores.items():
        print(f"  {group:24} {today:.3f}  {left_out:.3f}")
    if statistics.fmean(left_out - today for today, left_out in scores.values()) > 0:
        profiles = [search.fit_profiles(of_basis, basis) for basis, of_basis in questions.items()]
        _write(weights_file, {name: weights for each in profiles for name, weights in each.items()})
        print("Run the fit again, to tune the thresholds for corrections on these weights.")
        return
    print("Today's weights stay.")
    if (thresholds := tune_thresholds(questions["tokens"], updates.FITTED)) != updates.FITTED:
        _write(thresholds_file, asdict(thresholds))
    else:
        print("Today's thresholds for corrections stay.")


def fit_context(sets: Sets, records: Path, model_file: Path) -> None:
    scopes = [(name, scope) for name, of_set in sets.items() for scope in of_set]
    teams = [load_team(name, scope, records) for name, scope in scopes]
    joined = [load_team(name, scope, records, Form.JOINED) for name, scope in scopes if scope.has_short_memories]
    cases = cases_of(teams + joined)
    _write(model_file, asdict(fit_model(cases)))
    for name in sets:
        print(f"Context on {name}, left out of the fit")
        model = fit_model([case for case in cases if not case.draws_on(name)])
        for kind, figures in _figures([team for team in teams if team.set_name == name], model).items():
            print(f"  {kind:24} {figures}")


def _figures(teams: Sequence[Team], model: ContextModel) -> dict[str, str]:
    results = []
    for team in teams:
        for query in team.scope.queries:
            context = preview_context(team.reader_for(query), request_for(query), model)
            entries = [team.labels[str(memory.pk)] for memory in context.memories]
            results.append((query, figures_of(query, context.text, entries)))
    return means_by_kind(results)


def _write(file: Path, numbers: object) -> None:
    rounded = json.loads(json.dumps(numbers), parse_float=lambda text: round(float(text), 3))
    file.write_text(json.dumps(rounded, indent=2) + "\n")
    print(f"Wrote {file.name}.")
