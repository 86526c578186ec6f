"""What a quiet team feels of another team's heaviest legal calls, and the memory that those take."""

import contextlib
import json
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from pathlib import Path

from benchmarks.bench import Bench, Report, milliseconds, p50
from benchmarks.datasets import Row
from tests.support.installation import Api, wait_for

_MOST_SECONDS = 12
_STORE = "mutation($inputs: [MemoryInput!]!) { storeMemories(inputs: $inputs) { created } }"
_UPLOAD = "mutation($input: KnowledgeInput!) { uploadKnowledge(input: $input) { id } }"
_REPORT = "mutation($input: RunInput!) { reportRun(input: $input) { state } }"


def beside_a_heavy_team(bench: Bench) -> Report:
    """The loads are sent by curl, so that this process is free to measure."""
    quiet, _ = bench.loaded(bench.notes[0])
    heavy, questions = bench.new_team(), cycle(query["text"] for query in bench.notes[0].queries)
    idle = _quiet_times(quiet, questions, lambda: not bench.is_quick)
    figures: Report = {"idle: search, write to searchable, ms": idle}
    for name, (body, repeats, is_sustained) in _loads(bench).items():
        is_sustained &= not bench.is_quick
        with _sending(bench, heavy, body, repeats) as (sender, outcome), _watching_memory(bench) as peak:
            times = _quiet_times(quiet, questions, partial(_is_under_way, sender, is_sustained))
            sender.wait()
        figures[name] = {"against idle": [round(time / usual, 1) for time, usual in zip(times, idle, strict=True)]}
        figures[name] |= {**outcome, "peak MB of a process": peak[0] // 2**20}
        bench.installation.sql("DELETE FROM index_embeddingjob WHERE is_bulk; DELETE FROM documents_upload")
    return figures


def _is_under_way(sender: subprocess.Popen[bytes], is_sustained: bool) -> bool:
    return is_sustained or sender.poll() is None


def _loads(bench: Bench) -> dict[str, tuple[Row, int, bool]]:
    """Each with how often it is sent, and whether the workers go on with it after the reply."""
    prose = " ".join(row["text"] for row in bench.documents[0].memories)

    def long_texts(count: int) -> Row:
        count = bench.size(count, 1)
        return {"inputs": [{"content": prose[(start := 997 * n + count) : start + 100_000]} for n in range(count)]}

    def page(size: int, fields: str) -> Row:
        return {"query": f"{{ memories(first: {size}) {{ edges {{ node {{ {fields} }} }} }} }}"}

    swelling = {"runId": "r", "status": "FAILED", "title": "Sum", "steps": [{"id": "s", "output": [1e300] * 1000}]}
    file = {"name": "large.txt", "content": (prose + "\n\n") * bench.size(10_000_000 // len(prose), 1)}
    return {
        "a run of large numbers": ({"query": _REPORT, "variables": {"input": swelling}}, 1, True),
        "80 long texts": ({"query": _STORE, "variables": long_texts(80)}, 1, True),
        "500 long texts": ({"query": _STORE, "variables": long_texts(500)}, 1, False),
        "a page of 500 long texts": (page(500, "content"), 8, False),
        "120 long texts under 40 aliases": (page(120, " ".join(f"a{n}: content" for n in range(40))), 20, False),
        "20 million values": ({"query": _STORE, "variables": {"inputs": [{}] * bench.size(20_000_000, 2)}}, 8, False),
        "an upload of 10 MB": ({"query": _UPLOAD, "variables": {"input": file}}, 1, True),
    }


def _quiet_times(quiet: Api, questions: Iterator[str], goes_on: Callable[[], bool]) -> list[float]:
    searches: list[float] = []
    writes, ends = [], time.monotonic() + _MOST_SECONDS
    while not searches or (goes_on() and time.monotonic() < ends):
        searches += [milliseconds(quiet.search, next(questions)) for _ in range(3)]
        writes.append(milliseconds(_write_until_searchable, quiet))
    return [p50(searches), p50(writes)]


def _write_until_searchable(api: Api) -> None:
    [id] = api.store([{"content": f"A short note, written at {time.time()}"}])
    state = "query($id: ID!) { memory(id: $id) { indexState } }"
    wait_for(lambda: api(state, id=id)["indexState"] == "READY", 600, every=0.01)


@contextlib.contextmanager
def _sending(bench: Bench, api: Api, body: Row, repeats: int) -> Iterator[tuple[subprocess.Popen[bytes], Report]]:
    with tempfile.TemporaryDirectory() as folder:
        request, reply = Path(folder, "request"), Path(folder, "reply")
        request.write_text(json.dumps(body, separators=(",", ":")))
        headers = ["-H", f"Authorization: Bearer {api.token}", "-H", "Content-Type: application/json"]
        targets = [f"{bench.installation.url}/graphql", "-o", str(reply)] * repeats
        started = time.monotonic()
        outcome: Report = {}  # Filled once curl has ended.
        with subprocess.Popen(["curl", "-sS", *headers, "--data-binary", f"@{request}", *targets]) as sender:
            yield sender, outcome
        outcome["seconds"] = round((reply.stat().st_mtime - time.time() + time.monotonic() - started) / repeats, 1)
        errors = json.loads(reply.read_bytes()).get("errors")
        outcome["reply"] = errors[0]["extensions"]["code"] if errors else "ok"


@contextlib.contextmanager
def _watching_memory(bench: Bench) -> Iterator[list[int]]:
    """By Linux's own record of each process's peak, which misses no spike."""
    ours = [each for each in bench.installation.own_processes() if "python" in each.exe()]
    for process in ours:
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")
    peak: list[int] = []
    yield peak
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in ours)
    peak.append(max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) * 1024)
