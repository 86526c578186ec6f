"""The API, a method to an operation. Keyword arguments are its input fields, in snake case."""

import uuid
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any, cast

from teamlore.calls import Caller
from teamlore.errors import NotFound
from teamlore.results import (
    Context,
    Document,
    Fact,
    FactHit,
    Feedback,
    GuardResult,
    Hit,
    Learning,
    Memory,
    Page,
    Run,
    Stats,
    Stored,
    build,
    selection,
)
from teamlore.runs import RunRecorder, in_run, recording

_UPLOAD_SECONDS = 300
_DELETED = "{ deleted }"
_STORED = f"{{ memory {selection(Memory)} }}"


class Teamlore(Caller):
    # Memories

    def add(self, content: str, **fields: Any) -> Memory:
        arguments = {"input_type": "MemoryInput", "input": in_run({"content": content, **fields})}
        result = self._mutate("storeMemory", _STORED, **arguments, is_idempotent=_folds(fields))
        return cast(Memory, build(Memory, result["memory"]))

    def add_and_compare(self, content: str, **fields: Any) -> Stored:
        """`add`, with the memories that the new one may repeat or replace."""
        fields = in_run({"content": content, **fields})
        return self._write("storeMemory", Stored, "MemoryInput", fields, is_idempotent=_folds(fields))

    def add_all(self, memories: Sequence[Mapping[str, Any]]) -> list[Memory]:
        """Up to 500, all or nothing."""
        inputs = [in_run(memory) for memory in memories]
        results = self._mutate("storeMemories", _STORED, inputs=inputs, is_idempotent=all(map(_folds, memories)))
        return [build(Memory, result["memory"]) for result in results]

    def get(self, id: str) -> Memory | None:
        return self._query("memory", Memory, id=id)

    def memories(self, *, first: int = 20, after: str | None = None, **filter: Any) -> Page[Memory]:
        return self._page("memories", Memory, filter=filter, first=first, after=after)

    def search(self, query: str, *, limit: int = 10, mode: str = "hybrid", **filter: Any) -> list[Hit]:
        return self._query_all("searchMemories", Hit, query=query, limit=limit, mode=mode, filter=filter)

    def search_by_vector(self, vector: Sequence[float], *, limit: int = 10, **filter: Any) -> list[Hit]:
        return self._query_all("searchByVector", Hit, vector=[*map(float, vector)], limit=limit, filter=filter)

    def embed(self, text: str) -> list[float]:
        return list(self._query("embedding", "{ vector }", text=text)["vector"])

    def context(self, task: str, *, patience: float | None = None, **fields: Any) -> Context:
        """With `patience`, it waits that many seconds and does not retry."""
        arguments = {"input_type": "ContextInput", "input": in_run({"task": task, **fields})}
        options = {} if patience is None else {"timeout": patience, "retries": 0}
        return cast(Context, self._send("query", "memoryContext", Context, arguments, is_idempotent=True, **options))

    def stats(self) -> Stats:
        return self._query("memoryStats", Stats)

    def update(self, id: str, *, expected_revision: int | None = None, **changes: Any) -> Memory:
        return self._write("updateMemory", Memory, "MemoryPatch", changes, id=id, expected_revision=expected_revision)

    def promote(self, id: str, tier: str, *, expected_revision: int | None = None) -> Memory:
        return self._mutate("promoteMemory", Memory, id=id, tier=tier, expected_revision=expected_revision)

    def reject(self, id: str, reason: str | None = None, *, expected_revision: int | None = None) -> Memory:
        return self._mutate("rejectMemory", Memory, id=id, reason=reason, expected_revision=expected_revision)

    def pin(self, id: str, pinned: bool = True, *, expected_revision: int | None = None) -> Memory:
        return self._mutate("pinMemory", Memory, id=id, pinned=pinned, expected_revision=expected_revision)

    def flag(self, id: str, flag: str, comment: str | None = None, *, run_id: str | None = None) -> Memory:
        """As "wrong" or "outdated"."""
        run_id = run_id or in_run({}).get("run_id")
        return self._mutate("flagMemory", Memory, id=id, flag=flag, comment=comment, run_id=run_id, is_idempotent=True)

    def delete(self, id: str) -> None:
        self._mutate("deleteMemory", _DELETED, id=id)

    def erase_end_user(self, id: str) -> int:
        """All that is held about them, for good. Gives the number of memories."""
        return int(self._mutate("eraseEndUser", _DELETED, id=id)["deleted"])

    def delete_all(self, **filter: Any) -> int:
        return int(self._mutate("deleteMemories", _DELETED, filter=filter)["deleted"])

    # Keys

    def store_key(self, key: str, value: Any, **fields: Any) -> Memory:
        fields = in_run({"idempotency_key": uuid.uuid4().hex, **fields, "key": key, "value": value}, takes_agent=False)
        return self._write("storeKeyedMemory", Memory, "KeyedMemoryInput", fields, is_idempotent=True)

    def recall_key(self, key: str, *, scope: str = "workflow", workflow_id: str | None = None) -> Memory | None:
        return self._query("recallMemory", Memory, key=key, scope=scope, workflow_id=workflow_id)

    def delete_key(self, key: str, *, scope: str = "workflow", workflow_id: str | None = None) -> None:
        self._mutate("deleteKeyedMemory", _DELETED, key=key, scope=scope, workflow_id=workflow_id)

    def read_semantic(self, agent_id: str, key: str | None = None) -> Any:
        return self._query("semanticMemory", "", agent_id=agent_id, key=key)

    def write_semantic(self, agent_id: str, key: str, value: Any, *, expected_revision: int | None = None) -> int:
        """Gives the tree's new revision."""
        reply = self.graphql(
            """mutation($agentId: ID!, $input: SemanticMemoryInput!) {
                updateSemanticMemory(agentId: $agentId, input: $input) { revision }
            }""",
            agentId=agent_id,
            input={"key": key, "value": value, "expectedRevision": expected_revision},
        )
        return int(reply["updateSemanticMemory"]["revision"])

    # Conversations

    def add_message(self, content: str, role: str, **fields: Any) -> Memory:
        return self._write("addMessage", Memory, "MessageInput", in_run({"content": content, "role": role, **fields}))

    def conversation(self, *, agent_id: str | None = None, task_id: str | None = None, **paging: Any) -> Page[Memory]:
        return self._page("conversation", Memory, agent_id=agent_id, task_id=task_id, **paging)

    def learn(self, messages: Sequence[Mapping[str, Any]], **fields: Any) -> Learning:
        """Each message has a `role` and a `content`. `learning(id)` gives what a worker made of them."""
        conversation = in_run({"messages": messages, "idempotency_key": uuid.uuid4().hex, **fields})
        return self._write("learn", Learning, "LearnInput", conversation, is_idempotent=True)

    def learning(self, id: str) -> Learning | None:
        return self._query("learning", Learning, id=id)

    def clear_agent(self, agent_id: str) -> int:
        return int(self._mutate("clearAgent", _DELETED, agent_id=agent_id)["deleted"])

    # Record feedback

    def feedback(self, use_case_id: str, row_id: str) -> Feedback:
        return self._query("recordFeedback", Feedback, use_case_id=use_case_id, row_id=row_id)

    def list_feedback(self, use_case_id: str, **options: Any) -> Page[Feedback]:
        return self._page("recordFeedbackList", Feedback, use_case_id=use_case_id, **options)

    def set_feedback(self, use_case_id: str, row_id: str, status: str, **fields: Any) -> Feedback:
        fields = {"idempotency_key": uuid.uuid4().hex, **fields, "status": status}
        record = {"use_case_id": use_case_id, "row_id": row_id}
        return self._write("setRecordFeedback", Feedback, "RecordFeedbackInput", fields, **record, is_idempotent=True)

    def clear_feedback(self, use_case_id: str, row_id: str, *, expected_revision: int | None = None) -> Feedback:
        guards: dict[str, Any] = {"expected_revision": expected_revision, "idempotency_key": uuid.uuid4().hex}
        return self._mutate(
            "clearRecordFeedback", Feedback, use_case_id=use_case_id, row_id=row_id, **guards, is_idempotent=True
        )

    def guard(self, config: Mapping[str, Any], step_input_data: Mapping[str, Any]) -> GuardResult:
        """Never raises: whatever goes wrong, the answer is `blocked`."""
        try:
            return self._query("recordFeedbackGuard", GuardResult, config=config, step_input_data=step_input_data)
        except Exception as error:
            return GuardResult(True, None, f"The record could not be checked. {error}")

    # Documents

    def upload_text(self, name: str, content: str, **fields: Any) -> Document:
        fields = in_run({"name": name, "content": content, **fields}, takes_agent=False)
        return self._write("uploadKnowledge", Document, "KnowledgeInput", fields, is_idempotent=True)

    def upload_file(self, path: str | PathLike[str], **fields: Any) -> Document:
        fields = in_run(fields, takes_agent=False)
        form = {name: list(value) if name == "tags" else str(value) for name, value in fields.items() if value}
        with Path(path).open("rb") as file:
            request: dict[str, Any] = {"data": form, "files": {"file": file}, "timeout": _UPLOAD_SECONDS}
            reply = self._transport.post("/api/v1/documents", is_idempotent=True, **request)
        return Document(**{name: reply[name] for name in Document.__annotations__})

    def document(self, id: str) -> Document:
        if document := self._query("document", Document, id=id):
            return document
        raise NotFound("No document has this id.")

    def delete_document(self, id: str) -> None:
        self._mutate("deleteDocument", _DELETED, id=id)

    # The graph

    def add_fact(self, source_entity: str, target_entity: str, fact: str, **fields: Any) -> Fact:
        fields = in_run({"source_entity": source_entity, "target_entity": target_entity, "fact": fact, **fields})
        return self._write("addFact", Fact, "FactInput", fields, is_idempotent=True)

    def end_fact(self, id: str, at: datetime | None = None) -> Fact:
        return self._mutate("endFact", Fact, id=id, at=at, is_idempotent=True)

    def search_facts(self, query: str, **options: Any) -> list[FactHit]:
        return self._query_all("searchFacts", FactHit, query=query, **options)

    def entity_facts(self, entity: str, **options: Any) -> list[Fact]:
        return self._query_all("entityFacts", Fact, entity=entity, **options)

    def traverse(self, entity: str, **options: Any) -> list[Fact]:
        reply = self._query("traverse", f"{{ facts {selection(Fact)} }}", entity=entity, **options)
        return [build(Fact, fact) for fact in reply["facts"]]

    # Runs

    def run(self, title: str, **fields: Any) -> AbstractContextManager[RunRecorder]:
        """A block that is reported as a run when it ends, as failed if it raises."""
        return recording(self.report_run, title, fields)

    def report_run(self, run_id: str, status: str, title: str, **fields: Any) -> Run:
        fields = {"run_id": run_id, "status": status, "title": title, **fields}
        return self._write("reportRun", Run, "RunInput", fields, is_idempotent=True)

    def get_run(self, run_id: str) -> Run | None:
        return self._query("run", Run, run_id=run_id)


def _folds(memory: Mapping[str, Any]) -> bool:
    """Whether a repeat of it folds into the first, and so may be retried."""
    return bool(memory.get("kind") != "message")
