"""Large teams: speed, fidelity, load and size."""

import os
import statistics
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import cycle
from multiprocessing import get_context

import psutil

from apps.providers.embedders import DEFAULT_LOCAL_MODEL
from apps.providers.local_embedder import LocalEmbedder
from apps.providers.recipes import Recipe
from benchmarks.bench import in_turns, milliseconds, p50, p95
from benchmarks.datasets import paired_messages

CLIENTS = 16
LOAD_SECONDS = 45
_PARTS = {"granian": "web", "quick": "worker", "slow": "slow worker", "beat": "scheduler"}


def indexing_rate(bench):
    inputs = list(paired_messages(bench.conversations, 4000, seed=1))
    cores = os.cpu_count()
    with ProcessPoolExecutor(cores, get_context("spawn")) as processes:
        shares = [[each["content"] for each in inputs[core::cores]] for core in range(cores)]
        bare = len(inputs) / max(processes.map(_seconds_to_embed, shares))

    api = bench.new_team()
    started = time.perf_counter()
    api.store(inputs)
    api.wait_until_indexed(600, every=0.5)
    ours = len(inputs) / (time.perf_counter() - started)
    return {"bare model per s": round(bare), "searchable per s": round(ours), "ratio": round(ours / bare, 2)}


def _seconds_to_embed(texts):
    return milliseconds(LocalEmbedder(DEFAULT_LOCAL_MODEL, Recipe()).embed_texts, texts) / 1000


def latency_by_size(bench):
    small, large = bench.large // 10, bench.large
    times = in_turns({size: bench.team_of(size).search for size in (small, large)}, bench.questions)
    figures = {f"p50, p95 ms at {size:,}": [p50(each), p95(each)] for size, each in times.items()}
    return figures | {"ratio": round(p50(times[large]) / p50(times[small]), 2)}


def fidelity(bench):
    from apps.search.inputs import Search
    from apps.search.searching import find
    from apps.teams.members import TeamReference, operator_of

    api, shares = bench.team_of(bench.large), []
    actor = operator_of(TeamReference(team=str(bench.large)))
    for question in bench.questions[::5]:
        exact = {str(hit.memory.pk) for hit in find(actor, Search(query=question), exhaustive=True).hits}
        shares.append(len(exact & {hit["id"] for hit in api.search(question)}) / len(exact))
    return {"top 10 shared with exhaustive candidates": round(statistics.fmean(shares), 3)}


def under_load(bench):
    api, loader = bench.team_of(bench.large), bench.new_team()
    ends = time.monotonic() + LOAD_SECONDS

    def search(number):
        client, times = api.another(), []
        for question in cycle(bench.questions[number::CLIENTS]):
            if time.monotonic() > ends:
                return times
            times.append(milliseconds(client.search, question))  # An error ends the benchmark.
        return times

    with ThreadPoolExecutor(CLIENTS) as clients:
        searches = clients.map(search, range(CLIENTS))
        loader.store(list(paired_messages(bench.conversations, 6000, seed=2)))
        times = [each for of_client in searches for each in of_client]
    still_loading = loader("{ memoryStats { pending } }")["pending"] > 0
    bench.settle(loader)
    return {"searches": len(times), "p50, p95 ms": [p50(times), p95(times)], "loading throughout": still_loading}


def footprint(bench):
    from apps.core.database import fetch

    api = bench.team_of(bench.large)
    for question in bench.questions[:100]:
        api.search(question)
    serve = psutil.Process(bench.installation.process.pid)
    parts = {"serve": _resident_bytes(serve)}
    for child in serve.children():
        name = next((word for word in _PARTS if word in child.cmdline()), child.name())
        parts[_PARTS.get(name, name)] = sum(map(_resident_bytes, [child, *child.children(recursive=True)]))
    [(disk, memories)] = fetch("SELECT pg_database_size(current_database()), count(*) FROM memories_memory")
    return {
        "resident MB": sum(parts.values()) // 2**20,
        "of which": {name: size // 2**20 for name, size in parts.items()},
        "disk kB per memory": disk // memories / 1000,
    }


def _resident_bytes(process):
    """Pages that several processes share, such as Postgres's buffers, are counted once."""
    return process.memory_full_info().pss
