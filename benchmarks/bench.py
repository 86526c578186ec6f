"""What the parts of the benchmark share: one installation, its teams, and a stopwatch."""

import functools
import os
import secrets
import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import django

from apps.core.actor import Role
from benchmarks import ready_vectors
from benchmarks.datasets import Scope, paired_messages, read_sets
from tests.support.installation import Api, Installation, wait_for

T = TypeVar("T")
#: What a part reports, by name. It is printed as JSON.
Report = dict[str, Any]
#: What is timed, by name. Each is called with one input.
Calls = Mapping[str, Callable[[Any], object]]


def set_up_django(installation: Installation) -> None:
    """Lets this process call the core, on the installation's database."""
    for name in ("DATABASE_URL", "REDIS_URL"):  # Or it would be whichever database the shell names.
        os.environ.pop(name, None)
    os.environ.update(TEAMLORE_HOME=str(installation.home), DJANGO_SETTINGS_MODULE="project.settings")
    django.setup()


@dataclass(eq=False)
class Bench:
    installation: Installation
    data: Path
    large: int
    #: A quick run only shows that each part still works. Its figures mean nothing.
    is_quick: bool = False

    def __post_init__(self) -> None:
        set_up_django(self.installation)  # For what HTTP does not show: exhaustive rankings, and sizes on disk.
        self.all_sets = read_sets(self.data)
        self.sets = {name: scopes for name, scopes in self.all_sets.items() if scopes[0].is_plain}
        self._loaded: dict[object, tuple[Api, list[dict[str, str]]]] = {}

    def size(self, full: T, quick: T) -> T:
        return quick if self.is_quick else full

    def close(self) -> None:
        """This process keeps the local Postgres running too, and cannot stop it once the home has been removed."""
        from project.local.backend.base import local_postgres

        local_postgres().release()

    @property
    def conversations(self) -> list[Scope]:
        """The chats among people, of which the large teams are made."""
        return [scope for scopes in self.sets.values() for scope in scopes if scope.is_among_people]

    @property
    def chats_with_an_assistant(self) -> list[Scope]:
        return [
            scope
            for scopes in self.sets.values()
            for scope in scopes
            if scope.is_conversation and not scope.is_among_people
        ]

    @property
    def notes(self) -> list[Scope]:
        """Dated texts that are in no thread."""
        scopes = [scope for scopes in self.sets.values() for scope in scopes]
        return [scope for scope in scopes if "occurred_at" in scope.memories[0] and not scope.is_conversation]

    @property
    def documents(self) -> list[Scope]:
        """Undated texts, the largest scope first."""
        undated = [scope for scopes in self.sets.values() for scope in scopes if "occurred_at" not in scope.memories[0]]
        return sorted(undated, key=lambda scope: -len(scope.memories))

    @property
    def questions(self) -> list[str]:
        return [query["text"] for scope in self.conversations for query in scope.queries]

    def team(self, name: str, role: Role = Role.CURATOR) -> Api:
        """A client of the team, which is made if it is new."""
        from apps.teams.members import TeamReference, operator_of
        from apps.teams.tokens import NewToken, create_token

        operator = operator_of(TeamReference(team=name), create=True)
        return Api(self.installation.port, create_token(operator, NewToken(role=role)).secret)

    def new_team(self) -> Api:
        return self.team(secrets.token_hex(4))

    def loaded(self, *scopes: Scope, text_only: bool = False) -> tuple[Api, list[dict[str, str]]]:
        """A team that holds these scopes, and for each the server's ids by the set's own."""
        if (key := (scopes, text_only)) not in self._loaded:
            api = self.new_team()
            self._loaded[key] = api, [scope.stored_as(api.store(scope.inputs(text_only))) for scope in scopes]
            self.settle(api)
        return self._loaded[key]

    def team_of(self, size: int) -> Api:
        """A team of that many messages, named for its size."""
        api = self.team(str(size))
        if missing := list(paired_messages(self.conversations, size, seed=size))[api(_TOTAL)["total"] :]:
            api.store(missing)
        self.settle(api)
        return api

    @property
    def scopes_of_ready_teams(self) -> list[Scope]:
        """Those whose texts are in the Latin script, and long enough to hold many sentences."""
        scopes = [scope for scopes in self.sets.values() for scope in scopes]
        return [
            scope
            for scope in scopes
            if sum(row["text"].isascii() * len(row["text"]) for row in scope.memories) > self.size(40_000, 0)
        ]

    @functools.cached_property
    def ready_sentences(self) -> list[list[ready_vectors.Sentence]]:
        return ready_vectors.read_sentences(self.scopes_of_ready_teams)

    def ready_team(self, size: int) -> Api:
        api = self.team(name := f"ready {size}")
        if not api("{ memories(first: 1) { edges { cursor } } }")["edges"]:
            ready_vectors.load_team(name, size, self.ready_sentences)
            ready_vectors.build_index(name)
        self.wait_until_tuned()
        return api

    def settle(self, api: Api) -> None:
        api.wait_until_indexed(7200, every=self.size(2, 0.1))
        self.wait_until_tuned()

    def wait_until_tuned(self) -> None:
        from apps.index.models import Space

        if self.is_quick:  # Tuning is due every five seconds, and changes only the figures.
            return
        wait_for(lambda: not Space.objects.filter(needs_tuning=True).exists(), 1800, every=1)


_TOTAL = "{ memoryStats { total } }"


def milliseconds(call: Callable[..., object], *arguments: Any, **keywords: Any) -> float:
    started = time.perf_counter()
    call(*arguments, **keywords)
    return (time.perf_counter() - started) * 1000


def p50(times: Sequence[float]) -> float:
    return round(statistics.median(times), 1)


def p95(times: Sequence[float]) -> float:
    return round(sorted(times)[len(times) * 95 // 100], 1)


def in_turns(calls: Calls, inputs: Sequence[Any], block: int = 25) -> dict[str, list[float]]:
    """Each call's times over the inputs. They take turns, so that a noisy minute falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for call in calls.values():
        for each in inputs[-10:]:
            call(each)
    for start in range(0, len(inputs), block):
        for name, call in calls.items():
            times[name] += [milliseconds(call, each) for each in inputs[start : start + block]]
    return times
