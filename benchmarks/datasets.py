"""Retrieval sets: folders that hold memories.jsonl and queries.jsonl."""

import json
import math
import random
import statistics
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path


@dataclass(frozen=True, eq=False)
class Scope:
    """What goes into one team, and the questions asked of it."""

    name: str
    memories: list[dict]
    queries: list[dict]

    @property
    def is_conversation(self):
        return "thread" in self.memories[0]

    @property
    def is_among_people(self):
        return self.is_conversation and self.memories[0]["author"] not in ("user", "assistant")

    @property
    def answerable(self):
        """The questions that have an answer, and are in the memories' own language."""
        return [query for query in self.queries if query["relevant"] and not is_across_languages(query)]

    def inputs(self, text_only=False):
        return [_as_input(row, text_only) for row in self.memories]

    def stored_as(self, ids):
        """The server's ids, by the set's own."""
        return dict(zip((row["id"] for row in self.memories), ids, strict=True))


def read_sets(data: Path):
    """Each set's scopes, by the name of its folder."""
    sets = {}
    for file in sorted(data.rglob("memories.jsonl")):
        memories, queries = _read(file), _read(file.with_name("queries.jsonl"))
        sets[file.parent.name] = [
            Scope(name, [row for row in memories if row["scope"] == name], [q for q in queries if q["scope"] == name])
            for name in dict.fromkeys(row["scope"] for row in memories)
        ]
    if not sets:
        raise SystemExit(f"No memories.jsonl under {data}.")
    return sets


def is_across_languages(query):
    return "-to-" in query.get("kind", "")


def paired_messages(scopes, count, seed=0):
    """Any number of distinct messages, each made of two real ones, in threads of 25 over three years."""
    rows, chance = [row for scope in scopes for row in scope.memories], random.Random(seed)
    start = datetime.fromisoformat("2022-01-01T00:00:00Z")
    for number in range(count):
        first, second = chance.sample(rows, 2)
        yield {
            "content": f"{first['text']} {second['text']}",
            "kind": "message",
            "thread": f"{seed}/{number // 25}",
            "author": first["author"],
            "occurredAt": (start + timedelta(days=3 * 365) * number / count).isoformat(),
        }


def recall_and_ndcg(ranked, relevant):
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    found = [gain for gain, item in zip(gains, ranked, strict=False) if item in relevant]
    return len(found) / len(relevant), sum(found) / sum(gains[: len(relevant)])


def averages(scores):
    return [round(statistics.fmean(column), 3) for column in zip(*scores, strict=True)]


def _read(file):
    return [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]


def _as_input(row, text_only):
    if text_only or "occurred_at" not in row:
        return {"content": row["text"]}
    if "thread" not in row:
        return {"content": row["text"], "occurredAt": row["occurred_at"]}
    spoken = {"kind": "message", "thread": row["thread"], "author": row["author"], "occurredAt": row["occurred_at"]}
    return {"content": row["text"], **spoken}
