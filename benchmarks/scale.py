"""Large teams: speed, fidelity, load and size."""

import os
import secrets
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import cycle
from multiprocessing import get_context

from django.utils import timezone

from apps.core.actor import Role
from apps.providers.embedders import DEFAULT_LOCAL_MODEL
from apps.providers.local_embedder import LocalEmbedder
from apps.providers.recipes import Recipe
from apps.search.dates import periods_named
from benchmarks.bench import Bench, Report, in_turns, milliseconds, p50, p95
from benchmarks.datasets import paired_messages
from benchmarks.ready_vectors import load_team
from tests.support.installation import TEAMLORE, Api

CLIENTS = 16
LOAD_SECONDS = 45
_TIMES = ("on 14 March 2023", "in March 2023", "in 2023")


def indexing_rate(bench: Bench) -> Report:
    inputs = list(paired_messages(bench.conversations, bench.size(4000, 20), seed=1))
    cores = os.cpu_count() or 1
    with ProcessPoolExecutor(cores, get_context("spawn")) as processes:
        shares = [[each["content"] for each in inputs[core::cores]] for core in range(cores)]
        bare = len(inputs) / max(processes.map(_seconds_to_embed, shares))

    api = bench.new_team()
    started = time.perf_counter()
    api.store(inputs)
    api.wait_until_indexed(600, every=0.5)
    ours = len(inputs) / (time.perf_counter() - started)
    return {"bare model per s": round(bare), "searchable per s": round(ours), "ratio": round(ours / bare, 2)}


def _seconds_to_embed(texts: Sequence[str]) -> float:
    return milliseconds(LocalEmbedder(DEFAULT_LOCAL_MODEL, Recipe()).embed_texts, texts) / 1000


def latency_by_size(bench: Bench) -> Report:
    small, large = bench.large // 10, bench.large
    times = in_turns({f"{size:,}": bench.team_of(size).search for size in (small, large)}, bench.questions)
    figures = {f"p50, p95 ms at {size}": [p50(each), p95(each)] for size, each in times.items()}
    return figures | {"ratio": round(p50(times[f"{large:,}"]) / p50(times[f"{small:,}"]), 2)}


def a_million(bench: Bench) -> Report:
    """Or ten times --large, with ready vectors. Each question is also asked about a day, a month and a year."""
    name = f"ready {10 * bench.large}"
    small, large = (bench.ready_team(size) for size in (bench.size(10_000, bench.large), 10 * bench.large))
    scopes = bench.scopes_of_ready_teams
    questions = [query["text"] for scope in scopes for query in scope.answerable[:: len(scope.answerable) // 8 or 1]]
    undated = [question for question in questions if not periods_named(question, timezone.now())]

    def search_about(time: str) -> Callable[[str], object]:
        return lambda question: large.search(f"{question} {time}")

    calls = {"small": small.search, "large": large.search} | {time: search_about(time) for time in _TIMES}
    times = in_turns(calls, undated)
    dated = [f"{question} {time}" for question, time in zip(undated[::8], cycle(_TIMES))]
    return {f"p50, p95 ms, {name}": [p50(each), p95(each)] for name, each in times.items()} | {
        "ratio": round(p50(times["large"]) / p50(times["small"]), 2),
        "dated against undated": [round(p50(times[time]) / p50(times["large"]), 2) for time in _TIMES],
        "undated": _shared_with_exhaustive(large, name, undated[::8]),
        "dated": _shared_with_exhaustive(large, name, dated),
    }


def many_teams(bench: Bench) -> Report:
    """One team of 30 memories asked by itself, then alone and in turn with others among 2,000 such teams."""

    def client_of(number: int) -> Api:
        load_team(name := f"small {number}", 30, bench.ready_sentences)
        return bench.team(name, Role.READER)

    def against_a_bare_request(search: Callable[[str], object]) -> float:
        times = in_turns({"search": search, "bare": lambda _: first("{ viewer { name } }")}, bench.questions[:300])
        return p50(times["search"]) / p50(times["bare"])

    def search_as_the_next(question: str) -> None:
        first.token = next(tokens)
        first.search(question)

    first = client_of(0)
    alone, idle_alone = against_a_bare_request(first.search), _idle_cores(bench)
    tokens = cycle([client_of(number).token for number in range(1, bench.size(2000, 3))])
    bench.settle(first)
    among_many = against_a_bare_request(first.search)
    return {
        "one team's search": round(among_many / alone, 2),
        "each search by another team": round(against_a_bare_request(search_as_the_next) / alone, 2),
        "cores in use when idle, with one and with 2,000": [idle_alone, _idle_cores(bench)],
    }


def _idle_cores(bench: Bench) -> float:
    seconds = bench.size(15, 0.1)

    def spent() -> float:
        return sum(sum(each.cpu_times()[:2]) for each in bench.installation.processes())

    before = spent()
    time.sleep(seconds)
    return round((spent() - before) / seconds, 3)


def moving(bench: Bench) -> Report:
    """Seconds and peak MB for each command, on the large team."""
    bench.ready_team(bench.large)
    file, figures = bench.installation.home / "moved", {}
    commands = {
        "export": ["export", "--team", f"ready {bench.large}", file],
        "import": ["import", "--team", secrets.token_hex(4), file],
        "backup": ["backup", file],
    }
    for name, arguments in commands.items():
        started = time.monotonic()
        command = subprocess.Popen([TEAMLORE, *arguments], env=bench.installation.env)
        _, status, usage = os.wait4(command.pid, 0)
        assert status == 0
        figures[name] = [round(time.monotonic() - started), usage.ru_maxrss // 1024]
        bench.installation.sql("DELETE FROM index_embeddingjob")  # The copy need not be embedded.
    return figures


def fidelity(bench: Bench) -> Report:
    return _shared_with_exhaustive(bench.team_of(bench.large), str(bench.large), bench.questions[::5])


def _shared_with_exhaustive(api: Api, team: str, questions: Sequence[str]) -> Report:
    from apps.search.inputs import Search
    from apps.search.searching import find
    from apps.teams.members import TeamReference, operator_of

    actor, shares = operator_of(TeamReference(team=team)), []
    for question in questions:
        exact = {str(hit.memory.pk) for hit in find(actor, Search(query=question), exhaustive=True).hits}
        shares.append(len(exact & {hit["id"] for hit in api.search(question)}) / len(exact))
    return {"top 10 shared with exhaustive candidates": round(statistics.fmean(shares), 3)}


def under_load(bench: Bench) -> Report:
    api, loader = bench.team_of(bench.large), bench.new_team()
    ends = time.monotonic() + bench.size(LOAD_SECONDS, 1)

    def search(number: int) -> list[float]:
        client = api.another()
        times: list[float] = []
        for question in cycle(bench.questions[number::CLIENTS]):
            if time.monotonic() > ends:
                return times
            times.append(milliseconds(client.search, question))  # An error ends the benchmark.
        return times

    with ThreadPoolExecutor(CLIENTS) as clients:
        searches = clients.map(search, range(CLIENTS))
        loader.store(list(paired_messages(bench.conversations, bench.size(6000, 20), seed=2)))
        times = [each for of_client in searches for each in of_client]
    still_loading = loader("{ memoryStats { pending } }")["pending"] > 0
    bench.settle(loader)
    return {"searches": len(times), "p50, p95 ms": [p50(times), p95(times)], "loading throughout": still_loading}
