"""The cases that context's model is fitted on: each set's own queries, and others derived from them.

The sets have few tasks that need nothing, no small teams and no changes of subject. Users have all three.
"""

import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from django.db.models import Q

from apps.context.gathering import Gathered, Gatherer
from apps.context.history import read_history
from apps.context.inputs import ContextRequest
from apps.context.sections import ORDINARY_MEMORIES
from apps.core.database import snapshot
from apps.index.spaces import active_space
from apps.search.pools import Pools
from benchmarks.datasets import Row
from benchmarks.fitting.teams import Form, Team
from benchmarks.labels import labels_in

_DERIVED_PER_SET = 120
_BURIED_PER_TEAM = 40
_SIZES_OF_SMALL_POOLS = (1, 1, 2, 4, 8, 16)


class Variant(StrEnum):
    AS_ASKED = "as asked"
    #: The question is from another set, so nothing answers it.
    UNRELATED = "unrelated"
    #: The recent turns are about another question.
    MOVED_ON = "moved on"
    #: Only a few memories can be told, with or without the answer among them.
    SMALL_POOL = "small pool"
    #: The embedder is down, or the worker has not caught up.
    NOT_EMBEDDED = "not embedded"
    #: Half of the memories are joined into long ones, as in the minutes of a meeting.
    BURIED = "buried"
    #: The memories are an end user's history, or a conversation that is read as one.
    HISTORY = "history"


@dataclass(frozen=True)
class Case:
    team: Team
    query: Row
    variant: Variant
    gathered: Gathered
    #: The ids of what the task needs, among all that could have been told.
    needed: set[str]

    def draws_on(self, set_name: str) -> bool:
        return set_name in (self.team.set_name, self.query.get("borrowed_from"))

    @cached_property
    def outdated(self) -> set[str]:
        return self.team.ids_with(labels_in(self.query, "outdated"))

    @cached_property
    def harmless(self) -> set[str]:
        """Neither needed nor noise."""
        return self.outdated | self.team.ids_with(labels_in(self.query, "useful"))


def request_for(query: Row) -> ContextRequest:
    return ContextRequest(task=query["text"], recent=query.get("recent", []))


def cases_of(teams: Sequence[Team]) -> list[Case]:
    as_given = [team for team in teams if team.form == Form.AS_GIVEN]
    sets = dict.fromkeys(team.set_name for team in as_given)
    cases = [case for name in sets for case in _cases_of_set(name, as_given)]
    cases += [case for team in teams if team.form == Form.JOINED for case in _buried_cases(team, as_given)]
    return [case for case in cases if case]


def _buried_cases(team: Team, teams: Sequence[Team]) -> Iterator[Case | None]:
    chance = random.Random(team.scope.name)
    for query in chance.sample(team.scope.queries, min(len(team.scope.queries), _BURIED_PER_TEAM)):
        yield _gather(team, query, Variant.BURIED)
        yield _gather(team, query, Variant.BURIED, sorted(team.ids_with(labels_in(query, "relevant"))))
        if unrelated := _unrelated(team, query, teams, chance):
            yield _gather(team, unrelated, Variant.BURIED)
            yield _gather(team, unrelated, Variant.BURIED, sorted(team.ids_with(labels_in(query, "relevant"))))


def _unrelated(team: Team, query: Row, teams: Sequence[Team], chance: random.Random) -> Row | None:
    """Another set's question, from whoever asks `query`."""
    if not (others := [each for each in teams if each.set_name != team.set_name and each.scope.answerable]):
        return None
    lender = chance.choice(others)
    asker = {"end_user": query["end_user"]} if "end_user" in query else {}
    text = chance.choice(lender.scope.answerable)["text"]
    return {"text": text, "relevant": [], "borrowed_from": lender.set_name, **asker}


def _cases_of_set(set_name: str, teams: Sequence[Team]) -> Iterator[Case | None]:
    chance = random.Random(set_name)
    own = [(team, query) for team in teams if team.set_name == set_name for query in team.scope.queries]
    for team, query in own:
        yield _gather(team, query, Variant.AS_ASKED)
        if team.scope.is_conversation and query["relevant"]:
            yield _gather(team, query, Variant.HISTORY)

    for team, query in chance.sample(own, min(len(own), _DERIVED_PER_SET)):
        yield _gather(team, query, Variant.NOT_EMBEDDED)
        if unrelated := _unrelated(team, query, teams, chance):
            yield _gather(team, unrelated, Variant.UNRELATED)
            yield _gather(team, unrelated, Variant.NOT_EMBEDDED)
            yield _gather(team, _after(query, unrelated), Variant.MOVED_ON)
        needed = team.ids_with(labels_in(query, "relevant"))
        rest = sorted(team.labels.keys() - needed - team.ids_with(labels_in(query, "outdated")))
        few = chance.sample(rest, min(len(rest), chance.choice(_SIZES_OF_SMALL_POOLS)))
        yield _gather(team, query, Variant.SMALL_POOL, few)
        yield _gather(team, query, Variant.SMALL_POOL, [*few[1:], *sorted(needed)[:1]])
        earlier = chance.choice(team.scope.queries)
        if needed and "recent" not in query and set(earlier["relevant"]).isdisjoint(query["relevant"]):
            yield _gather(team, _after(earlier, query), Variant.MOVED_ON)


def _after(earlier: Row, query: Row) -> Row:
    return query | {"recent": [*earlier.get("recent", []), {"role": "user", "content": earlier["text"]}]}


def _gather(team: Team, query: Row, variant: Variant, only: list[str] | None = None) -> Case | None:
    reader, request = team.reader_for(query), request_for(query)
    space = None if variant == Variant.NOT_EMBEDDED else active_space(reader.team_id)
    gatherer = Gatherer(reader, request, space)
    with snapshot():
        among = ORDINARY_MEMORIES if only is None else Q(pk__in=only)
        pool = gatherer.pools(among, is_broad=only is None).parts[-1 if variant == Variant.HISTORY else 0]
        history = read_history(pool, request) if variant == Variant.HISTORY else None
        gathered = gatherer.gather(Pools.of_one(pool), history)
    if not gathered:
        return None
    needed = team.ids_with(labels_in(query, "relevant"))
    return Case(team, query, variant, gathered[0], needed if only is None else needed & set(only))
