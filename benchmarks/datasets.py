"""Retrieval sets: folders that hold queries.jsonl, and memories.jsonl or documents.jsonl or both."""

import json
import math
import random
import statistics
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Scope:
    """What goes into one team, and the questions asked of it."""

    name: str
    memories: list[Row]
    documents: list[Row]
    queries: list[Row]

    @property
    def is_plain(self) -> bool:
        """Whether it holds only memories of the team's: no documents, and no end users."""
        return not self.documents and not any("end_user" in row for row in self.memories)

    @property
    def has_short_memories(self) -> bool:
        """Whether it is plain, and its memories are a sentence or two on average."""
        return self.is_plain and statistics.fmean(len(row["text"]) for row in self.memories) < 200

    @property
    def is_conversation(self) -> bool:
        return bool(self.memories) and "thread" in self.memories[0]

    @property
    def is_among_people(self) -> bool:
        return self.is_conversation and self.memories[0]["author"] not in ("user", "assistant")

    @property
    def answerable(self) -> list[Row]:
        """The questions that have an answer, and are in the memories' own language."""
        return [query for query in self.queries if query["relevant"] and not is_across_languages(query)]

    def inputs(self, text_only: bool = False) -> list[Row]:
        return [as_input(row, text_only) for row in self.memories]

    def stored_as(self, ids: Iterable[str]) -> dict[str, str]:
        """The server's ids, by the set's own."""
        return dict(zip((row["id"] for row in self.memories), ids, strict=True))


def read_sets(data: Path) -> dict[str, list[Scope]]:
    """Each set's scopes, by the name of its folder."""
    sets = {}
    for file in sorted(data.rglob("queries.jsonl")):
        parts = [_read(file.with_name(f"{part}.jsonl")) for part in ("memories", "documents", "queries")]
        sets[file.parent.name] = [
            Scope(name, *([row for row in rows if row["scope"] == name] for rows in parts))
            for name in dict.fromkeys(row["scope"] for row in parts[0] + parts[1])
        ]
    if not sets:
        raise SystemExit(f"No queries.jsonl under {data}.")
    return sets


def is_across_languages(query: Row) -> bool:
    return "-to-" in query.get("kind", "")


def as_input(row: Row, text_only: bool = False) -> Row:
    """A memory as GraphQL takes it."""
    if text_only or "occurred_at" not in row:
        return {"content": row["text"]}
    if "thread" not in row:
        return {"content": row["text"], "occurredAt": row["occurred_at"]}
    spoken = {"kind": "message", "thread": row["thread"], "author": row["author"], "occurredAt": row["occurred_at"]}
    return {"content": row["text"], **spoken}


def paired_messages(scopes: Iterable[Scope], count: int, seed: float = 0) -> Iterator[Row]:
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


def recall_and_ndcg(ranked: Iterable[object], relevant: Collection[object]) -> tuple[float, float]:
    gains = [1 / math.log2(rank + 2) for rank in range(10)]
    found = [gain for gain, item in zip(gains, ranked, strict=False) if item in relevant]
    return len(found) / len(relevant), sum(found) / sum(gains[: len(relevant)])


def averages(scores: Iterable[Sequence[float]]) -> list[float]:
    return [round(statistics.fmean(column), 3) for column in zip(*scores, strict=True)]


def _read(file: Path) -> list[Row]:
    if not file.exists():
        return []
    with file.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
