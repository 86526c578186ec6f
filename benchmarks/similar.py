"""What a write is told that it may repeat or replace."""

import json
import statistics

from benchmarks.bench import Bench, Report
from benchmarks.datasets import Row

_STORE = "mutation($text: String!) { storeMemory(input: {content: $text}) { memory { id } similar { memory { id } } } }"
_DELETE = "mutation($id: ID!) { deleteMemory(id: $id) { deleted } }"


def read_pairs(bench: Bench) -> list[Row]:
    return [json.loads(line) for line in (bench.data / "conflicts.jsonl").read_text(encoding="utf-8").splitlines()]


def among_notes(bench: Bench) -> Report:
    """Each new statement is written beside all the old ones and the notes, and is then deleted."""
    pairs, api = read_pairs(bench), bench.new_team()
    api.store([each for scope in bench.notes for each in scope.inputs()])
    older = api.store([{"content": pair["old"]} for pair in pairs])
    bench.settle(api)
    named: dict[str, list[bool]] = {}
    for pair, old in zip(pairs, older, strict=True):
        stored = api(_STORE, text=pair["new"])
        named.setdefault(pair["label"], []).append(old in [hit["memory"]["id"] for hit in stored["similar"]])
        if stored["memory"]["id"] != old:
            api(_DELETE, id=stored["memory"]["id"])
    named["replaces or same"] = named["replaces"] + named["same"]
    return {f"names the old, {label}": round(statistics.fmean(each), 3) for label, each in named.items()}
