"""Projects: searching one among many, two repositories in one team, and syncing a folder that has not changed."""

import statistics
import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.bench import Bench, Report, in_turns, milliseconds, p50
from benchmarks.context import Team
from benchmarks.datasets import Scope, paired_messages
from benchmarks.labels import means_by_kind
from tests.support.git import Checkout
from tests.support.installation import TEAMLORE, Api, run

_PROJECTS = 200
_FILES = 2000
_STORED = "{ memories { totalCount } }"


def among_many(bench: Bench) -> Report:
    from apps.search.inputs import Search
    from apps.search.searching import find
    from apps.teams.members import TeamReference, operator_of

    among, alone = _loaded(bench, "many projects", bench.size(_PROJECTS, 2)), _loaded(bench, "one project", 1)
    among.project = "project 0"
    times, shares = in_turns({"among many": among.search, "alone": alone.search}, bench.questions), []
    reader = operator_of(TeamReference(team="many projects")).working_in(among.project)
    for question in bench.questions[::3]:
        exact = {str(hit.memory.pk) for hit in find(reader, Search(query=question), exhaustive=True).hits}
        shares.append(len(exact & {hit["id"] for hit in among.search(question)}) / len(exact))
    return {
        **{f"p50 ms, {name}": p50(each) for name, each in times.items()},
        "ratio": round(p50(times["among many"]) / p50(times["alone"]), 2),
        "top 10 shared with an exact search": round(statistics.fmean(shares), 3),
    }


def in_one_team(bench: Bench) -> Report:
    """For each set of several scopes of documents: each scope's figures alone, and beside the others."""
    figures = {}
    for name, scopes in bench.all_sets.items():
        if len(scopes) > 1 and all(scope.documents and not scope.memories for scope in scopes):
            shared = bench.new_team()
            teams = {"alone": [_synced(bench, bench.new_team(), scope) for scope in scopes]}
            teams["together"] = [_synced(bench, shared.another(), scope) for scope in scopes]
            bench.wait_until_tuned()
            for how, of_scopes in teams.items():
                for team in of_scopes:
                    by_kind = means_by_kind((query, team.figures(query)) for query in team.scope.queries)
                    figures[f"{name}, {team.scope.name}, {how}"] = by_kind
    return figures


def syncing_again(bench: Bench) -> Report:
    api, texts = (
        bench.new_team(),
        [row["content"] for row in paired_messages(bench.conversations, bench.size(_FILES, 3))],
    )
    with tempfile.TemporaryDirectory() as folder:
        checkout = Checkout(Path(folder))
        checkout.commit({f"docs/{number % 40}/{number}.md": text for number, text in enumerate(texts)})
        first, again = (milliseconds(_sync, bench, api, checkout, "docs") / 1000 for _ in range(2))
    return {"first, s": round(first, 1), "again, s": round(again, 1), "ratio": round(again / first, 3)}


def _loaded(bench: Bench, team: str, projects: int) -> Api:
    """A fiftieth of the large team's size is team-wide, and each project has an eighth of that."""
    api, team_wide = bench.team(team), max(bench.large // 50, 8)
    if not api(_STORED)["totalCount"]:
        api.store(list(paired_messages(bench.conversations, team_wide, seed=-1)))
        for number in range(projects):
            api.project = f"project {number}"
            api.store(list(paired_messages(bench.conversations, team_wide // 8, seed=number + 2)))
        api.project = None
    bench.settle(api)
    return api


def _synced(bench: Bench, api: Api, scope: Scope) -> Team:
    api.project = scope.name
    with tempfile.TemporaryDirectory() as folder:
        checkout = Checkout(Path(folder))
        checkout.commit({row["id"]: row["text"] for row in scope.documents})
        _sync(bench, api, checkout, ".", "--project", scope.name)
    return Team(api, replace(scope, documents=[]))


def _sync(bench: Bench, api: Api, checkout: Checkout, *arguments: str) -> None:
    run(TEAMLORE, "sync", *arguments, "--url", bench.installation.url, "--token", api.token, cwd=checkout.path)
