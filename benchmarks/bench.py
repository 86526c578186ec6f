"""What the parts of the benchmark share: one installation, its teams, and a stopwatch."""

import functools
import os
import secrets
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import django

from benchmarks import ready_vectors
from benchmarks.datasets import paired_messages, read_sets
from tests.support.installation import Installation, wait_for


def set_up_django(installation):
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

    def __post_init__(self):
        set_up_django(self.installation)  # For what HTTP does not show: exhaustive rankings, and sizes on disk.
        self.all_sets = read_sets(self.data)
        self.sets = {name: scopes for name, scopes in self.all_sets.items() if scopes[0].is_plain}
        self.loaded = functools.cache(self.loaded)

    def close(self):
        """This process keeps the local Postgres running too, and cannot stop it once the home has been removed."""
        from project.local.backend.base import local_postgres

        local_postgres().release()

    @property
    def conversations(self):
        """The chats among people, of which the large teams are made."""
        return [scope for scopes in self.sets.values() for scope in scopes if scope.is_among_people]

    @property
    def chats_with_an_assistant(self):
        return [
            scope
            for scopes in self.sets.values()
            for scope in scopes
            if scope.is_conversation and not scope.is_among_people
        ]

    @property
    def notes(self):
        """Dated texts that are in no thread."""
        scopes = [scope for scopes in self.sets.values() for scope in scopes]
        return [scope for scope in scopes if "occurred_at" in scope.memories[0] and not scope.is_conversation]

    @property
    def documents(self):
        """Undated texts, the largest scope first."""
        undated = [scope for scopes in self.sets.values() for scope in scopes if "occurred_at" not in scope.memories[0]]
        return sorted(undated, key=lambda scope: -len(scope.memories))

    @property
    def questions(self):
        return [query["text"] for scope in self.conversations for query in scope.queries]

    def new_team(self):
        return self.installation.api(secrets.token_hex(4), "curator")

    def loaded(self, *scopes, text_only=False):
        """A team that holds these scopes, and for each the server's ids by the set's own."""
        api = self.new_team()
        stored_as = [scope.stored_as(api.store(scope.inputs(text_only))) for scope in scopes]
        self.settle(api)
        return api, stored_as

    def team_of(self, size):
        """A team of that many messages, named for its size."""
        api = self.installation.api(str(size), "curator")
        if missing := list(paired_messages(self.conversations, size, seed=size))[api(_TOTAL)["total"] :]:
            api.store(missing)
        self.settle(api)
        return api

    @property
    def scopes_of_ready_teams(self):
        """Those whose texts are in the Latin script, and long enough to hold many sentences."""
        scopes = [scope for scopes in self.sets.values() for scope in scopes]
        return [
            scope
            for scope in scopes
            if sum(row["text"].isascii() * len(row["text"]) for row in scope.memories) > 40_000
        ]

    @functools.cached_property
    def ready_sentences(self):
        return ready_vectors.read_sentences(self.scopes_of_ready_teams)

    def ready_team(self, size):
        api = self.installation.api(name := f"ready {size}", "curator")
        if not api("{ memories(first: 1) { edges { cursor } } }")["edges"]:
            ready_vectors.load_team(name, size, self.ready_sentences)
            ready_vectors.build_index(name)
        self.wait_until_tuned()
        return api

    def settle(self, api):
        api.wait_until_indexed(7200, every=2)
        self.wait_until_tuned()

    def wait_until_tuned(self):
        from apps.index.models import Space

        wait_for(lambda: not Space.objects.filter(needs_tuning=True).exists(), 1800, every=1)


_TOTAL = "{ memoryStats { total } }"


def milliseconds(call, *arguments, **keywords):
    started = time.perf_counter()
    call(*arguments, **keywords)
    return (time.perf_counter() - started) * 1000


def p50(times):
    return round(statistics.median(times), 1)


def p95(times):
    return round(statistics.quantiles(times, n=20)[-1], 1)


def in_turns(calls, inputs, block=25):
    """Each call's times over the inputs. They take turns, so that a noisy minute falls on all alike."""
    times = {name: [] for name in calls}
    for call in calls.values():
        for each in inputs[-10:]:
            call(each)
    for start in range(0, len(inputs), block):
        for name, call in calls.items():
            times[name] += [milliseconds(call, each) for each in inputs[start : start + block]]
    return times
