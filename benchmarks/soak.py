"""Ten minutes of mixed reads, writes and reverts: whether any deadlock, and whether the server's memory stays flat."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

from teamlore import Teamlore, TeamloreError

from benchmarks.bench import Bench, Report, milliseconds, p50, p95
from benchmarks.datasets import paired_messages
from benchmarks.scale import CLIENTS

MINUTES = 10
#: Few enough that a revert often meets the writes, the waiting work and the receipts of its run.
_RUNS = 100
_REVERT = "mutation($run: ID!) { revertWrites(input: {runId: $run}) { until } }"
_RECEIPTS = "query($run: ID!) { receipts(runId: $run) { edges { node { content } } } }"


def mixed_load(bench: Bench) -> Report:
    api, _ = bench.loaded(*bench.conversations)
    minute = bench.size(60, 0.3)
    ends, errors = time.monotonic() + minute * MINUTES, Counter[str]()

    def work(number: int) -> list[float]:
        times, chance = [], random.Random(number)
        with Teamlore(bench.installation.url, api.token, retries=0) as client:
            for call in itertools.takewhile(lambda _: time.monotonic() < ends, _calls(bench, client, chance)):
                try:
                    times.append(milliseconds(call))
                except TeamloreError as error:
                    errors[error.code] += 1
        return times

    with ThreadPoolExecutor(CLIENTS) as clients:
        results, sizes = clients.map(work, range(CLIENTS)), []
        for _ in range(MINUTES):
            time.sleep(minute)
            sizes.append(_resident_megabytes(bench))
        times = [each for of_client in results for each in of_client]
    bench.settle(api)
    return {
        "calls": len(times),
        "errors": errors,
        "deadlocks": (bench.installation.home / "postgres.log").read_text().count("deadlock detected"),
        "p50, p95 ms": [p50(times), p95(times)],
        "MB each minute": sizes,
    }


def _calls(bench: Bench, client: Teamlore, chance: random.Random) -> Iterator[Callable[[], object]]:
    """Half are searches or context, and a third are writes."""
    texts = (row["content"] for row in paired_messages(bench.conversations, 10**6, seed=chance.random()))
    questions = bench.questions

    def rewrite_and_delete() -> None:
        client.delete(client.update(client.add(f"{next(texts)} {chance.random()}").id, tags=["old"]).id)

    def run() -> str:
        return str(chance.randrange(_RUNS))

    def add_fact() -> None:
        source, target = (f"Firm {number}" for number in chance.sample(range(100), 2))
        client.add_fact(source, target, next(texts), run_id=run())

    def count() -> None:
        client.store_key(str(chance.randrange(20)), 1, scope="workspace", merge="increment", run_id=run())

    def upload() -> None:
        client.upload_text(f"{chance.random()}.md", "\n\n".join(itertools.islice(texts, 10)), run_id=run())

    weights = {
        lambda: client.search(chance.choice(questions)): 35,
        lambda: client.context(chance.choice(questions), run_id=run()): 15,
        lambda: client.memories(): 6,
        lambda: client.entity_facts(f"Firm {chance.randrange(100)}"): 6,
        lambda: client.graphql(_RECEIPTS, run=run()): 3,
        lambda: client.add(next(texts), run_id=run()): 12,
        lambda: client.add_message(next(texts), "user", task_id=str(chance.randrange(100)), run_id=run()): 6,
        count: 6,
        add_fact: 4,
        rewrite_and_delete: 3,
        lambda: client.report_run(str(chance.random()), chance.choice(["failed", "succeeded"]), next(texts)): 2,
        upload: 1,
        lambda: client.graphql(_REVERT, run=run()): 1,
    }
    while True:
        yield from chance.choices(list(weights), list(weights.values()), k=100)


def _resident_megabytes(bench: Bench) -> int:
    """Without Postgres, whose buffers fill up to their fixed size as it is used."""
    processes = [each for each in bench.installation.own_processes() if each.name() != "postgres"]
    return sum(each.memory_full_info().pss for each in processes) // 2**20
