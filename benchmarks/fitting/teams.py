"""Loading each scope of a retrieval set into a team of its own, with this process doing the workers' part."""

import json
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from more_itertools import chunked, split_when
from pydantic.alias_generators import to_snake

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.documents.ingesting import publish_embedded_uploads, read_due_uploads
from apps.documents.models import Upload
from apps.documents.uploading import NewKnowledge, upload_knowledge
from apps.index.tasks import tune_indexes
from apps.memories.indexing.embedding import embed_next_batch
from apps.memories.inputs import NewMemories, NewMemory
from apps.memories.models import Memory
from apps.memories.writing.storing import store_memories
from apps.teams.members import TeamReference, operator_of
from apps.teams.tokens import NewToken, authenticate, create_token
from benchmarks.datasets import Row, Scope, as_input
from benchmarks.labels import labels_of_passage

_JOINED_AT_ONCE = 18


class Form(StrEnum):
    """The ways in which a scope is stored. Each value ends a team's name."""

    AS_GIVEN = ""
    #: Callers also store conversations without threads, authors or dates.
    TEXT_ONLY = ", text only"
    #: Every other run of short memories is one long text.
    JOINED = ", joined"


@dataclass(frozen=True, eq=False)
class Team:
    set_name: str
    scope: Scope
    actor: Actor
    #: What each stored memory stands for in the set, by its id.
    labels: dict[str, set[str]]
    form: Form

    def reader_for(self, query: Row) -> Actor:
        return self.actor.acting_for(query["end_user"]) if "end_user" in query else self.actor

    def ids_with(self, labels: set[str]) -> set[str]:
        return {id for id, own in self.labels.items() if not own.isdisjoint(labels)}


def load_team(set_name: str, scope: Scope, records: Path, form: Form = Form.AS_GIVEN) -> Team:
    """A team is loaded once. `records` keeps its labels for later runs on the same database."""
    name = f"{set_name} {scope.name}{form}"
    operator, record = operator_of(TeamReference(team=name), create=True), records / f"{name}.json"
    if not record.exists():
        # An agent's token, since what a block says of an entry's writer takes part of the budget.
        agent = authenticate(f"Bearer {create_token(operator, NewToken(role=Role.AGENT)).secret}")
        rows = _joined(scope.memories) if form == Form.JOINED else scope.memories
        labels = _store(agent, rows, text_only=form != Form.AS_GIVEN) | _upload(agent, scope)
        while embed_next_batch():
            pass
        tune_indexes()
        record.write_text(json.dumps(labels))
    stored = {id: set(each) for id, each in json.loads(record.read_text()).items()}
    return Team(set_name, scope, operator, stored, form)


def _joined(rows: list[Row]) -> list[Row]:
    joined: list[Row] = []
    for number, run in enumerate(chunked(rows, _JOINED_AT_ONCE)):
        as_one = {"text": " ".join(row["text"] for row in run), "ids": [row["id"] for row in run]}
        joined += run if number % 2 else [as_one]
    return joined


def _store(agent: Actor, memories: list[Row], *, text_only: bool) -> dict[str, list[str]]:
    labels: dict[str, list[str]] = defaultdict(list)
    for of_one_owner in split_when(memories, lambda one, other: one.get("end_user") != other.get("end_user")):
        for rows in chunked(of_one_owner, limits.BATCH):
            writer = agent.acting_for(rows[0]["end_user"]) if "end_user" in rows[0] else agent
            fields = ({to_snake(name): value for name, value in as_input(row, text_only).items()} for row in rows)
            stored = store_memories(writer, NewMemories(inputs=[NewMemory(**each) for each in fields]))
            for row, each in zip(rows, stored, strict=True):
                labels[str(each.memory.pk)] += row.get("ids") or [row["id"]]
    return labels


def _upload(agent: Actor, scope: Scope) -> dict[str, list[str]]:
    for row in scope.documents:
        upload_knowledge(agent, NewKnowledge(name=row["id"], content=row["text"]))
    while Upload.objects.filter(document__team_id=agent.team_id, due_at__isnull=False).exists():
        read_due_uploads()
        embed_next_batch()
        publish_embedded_uploads()
    return labels_of_passages(agent.team_id)


def labels_of_passages(team_id: int) -> dict[str, list[str]]:
    passages = Memory.objects.filter(team_id=team_id, document_id__isnull=False).values_list("pk", "metadata")
    return {str(pk): sorted(labels_of_passage(place["document"], place.get("headings", ()))) for pk, place in passages}
