"""One team with many end users, beside a team that has only the same shared memories."""

import functools
import random
import statistics
from typing import Any

from benchmarks.bench import Bench, Calls, Report, in_turns, p50, p95
from benchmarks.datasets import paired_messages
from tests.support.installation import Api

MEMORIES_EACH = 20
_TEAM = "end users"
_STORED = "{ memories(filter: {everyEndUser: true}) { totalCount } }"


def among_many(bench: Bench) -> Report:
    from apps.search.inputs import Search
    from apps.search.searching import find
    from apps.teams.members import TeamReference, operator_of

    size = bench.large // 10
    alone, api = bench.team_of(size), _loaded(bench, size)
    operator, chance = operator_of(TeamReference(team=_TEAM)), random.Random(0)
    end_user_of = {question: f"customer {chance.randrange(size)}" for question in bench.questions}

    def search(question: str, acting: bool = True) -> Any:
        api.end_user = end_user_of[question] if acting else None
        return api.search(question)

    calls: Calls = {
        "shared alone": alone.search,
        "the team": functools.partial(search, acting=False),
        "an end user": search,
    }
    times, shares = in_turns(calls, bench.questions), []
    for question in bench.questions[::3]:
        hits = find(operator.acting_for(end_user_of[question]), Search(query=question), exhaustive=True).hits
        shares.append(len({str(hit.memory.pk) for hit in hits} & {hit["id"] for hit in search(question)}) / len(hits))
    return {
        **{f"p50, p95 ms for {name}": [p50(each), p95(each)] for name, each in times.items()},
        "ratio": round(p50(times["an end user"]) / p50(times["shared alone"]), 2),
        "top 10 shared with an exact search": round(statistics.fmean(shares), 3),
    }


def _loaded(bench: Bench, size: int) -> Api:
    """`size` shared memories, and as many end users. It goes on where an earlier run stopped."""
    api = bench.team(_TEAM)
    stored = api(_STORED)["totalCount"]
    api.store(list(paired_messages(bench.conversations, size, seed=size))[stored:])
    texts = sorted({row["text"] for scope in bench.conversations for row in scope.memories})
    for number in range(max(stored - size, 0) // MEMORIES_EACH, size):
        api.end_user = f"customer {number}"
        chosen = random.Random(number).sample(texts, min(MEMORIES_EACH, len(texts)))
        api.store([{"content": text, "kind": "message", "thread": "chat", "author": "user"} for text in chosen])
    api.end_user = None
    bench.settle(api)
    return api
