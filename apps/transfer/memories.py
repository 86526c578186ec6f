"""Importing documents and memories. Their keywords are indexed at once, and a worker embeds them.

This loads stored history as it is, so it is the one place that does not go through `create` and `revise`.
"""

from collections.abc import Hashable, Sequence
from uuid import UUID

from django.db.models import Q

from apps.core.errors import Invalid
from apps.documents.models import Document, Upload
from apps.graph.models import Edge
from apps.memories.history.version_1 import complete_histories
from apps.memories.indexing import index_entries
from apps.memories.models import Citation, Flag, Memory, Revision
from apps.memories.writing import repeats
from apps.teams.credentials import holds_secret
from apps.transfer import records
from apps.transfer.graph import GraphImport
from apps.transfer.ids import Ids
from apps.transfer.lines import on_line

_NOT_COLUMNS = ("id", "supersedes_id", "revisions", "edge", "flags", "evidence")


class MemoryImport:
    def __init__(self, team_id: int, graph: GraphImport) -> None:
        self._team_id, self._graph = team_id, graph
        self._documents, self._memories = Ids(Document, team_id), Ids(Memory, team_id)
        #: The line of each document that was added. Any other keeps the chunks that it has.
        self._added_documents: dict[UUID, int] = {}
        self._superseding: list[tuple[int, UUID, UUID]] = []
        self._linking: list[Memory | Revision] = []
        self._of_version_1: list[UUID] = []
        self._flags: list[Flag] = []
        self._citing: list[tuple[UUID, UUID]] = []

    def add_document(self, number: int, record: records.Document) -> bool:
        pk, is_known = self._documents.look_up([record.id])[record.id]
        self._documents.place(record.id, pk)
        namesakes = Document.objects.filter(
            team_id=self._team_id, **record.model_dump(include={"end_user", "project", "name", "tags"})
        )
        if is_known or namesakes.exists():
            return False
        Document.objects.create(id=pk, team_id=self._team_id, **record.model_dump(exclude={"id", "upload"}))
        if record.upload:
            Upload.objects.create(document_id=pk, **dict(record.upload))
        self._added_documents[pk] = number
        return True

    def add_memories(self, lines: Sequence[tuple[int, records.Memory]]) -> int:
        self._graph.link_merged()
        places = self._memories.look_up([record.id for _, record in lines])
        drafts = [self._draft(places[record.id][0], record) for _, record in lines]
        holders = self._holders_of(drafts)
        memories, revisions, edges = list[Memory](), list[Revision](), list[Edge]()
        for (number, record), memory in zip(lines, drafts, strict=True):
            with on_line(number):
                is_known = places[record.id][1]
                holder = memory.pk if is_known else holders.setdefault(_identity_of(memory), memory.pk)
                self._memories.place(record.id, holder)
                memory.document_id = record.document_id and self._documents[record.document_id]
                is_of_kept_document = memory.document_id and memory.document_id not in self._added_documents
                if is_known or holder != memory.pk or is_of_kept_document:
                    continue
                memories.append(memory)
                revisions += self._revisions_of(memory, record)
                edges += [self._graph.edge_of(memory.pk, record.edge)] if record.edge else []
                self._flags += [Flag(memory_id=memory.pk, **dict(flag)) for flag in record.flags]
                self._citing += [(memory.pk, message) for message in record.evidence]
                if record.supersedes_id:
                    self._superseding.append((number, memory.pk, record.supersedes_id))
        if memories:
            index_entries.index_new(self._team_id, Memory.objects.bulk_create(memories))
            Revision.objects.bulk_create(revisions)
            Edge.objects.bulk_create(edges)
        return len(memories)

    def finish(self) -> None:
        for number, pk, older in self._superseding:
            with on_line(number):
                kept = Memory.objects.filter(pk=self._memories[older]).values("pk")
            Memory.objects.filter(pk=pk).update(supersedes=kept)
        self._place_links()
        Flag.objects.bulk_create(self._flags, ignore_conflicts=True)
        cited = [(pk, self._memories.get(message)) for pk, message in self._citing]
        citations = [Citation(memory_id=pk, message_id=message) for pk, message in cited if message]
        Citation.objects.bulk_create(citations, ignore_conflicts=True)
        complete_histories(self._of_version_1)
        for document in Document.objects.filter(pk__in=self._added_documents).iterator():
            with on_line(self._added_documents[document.pk]):
                if (count := document.chunks().count()) != document.chunk_count:
                    raise Invalid(f"The document has {document.chunk_count} chunks, but the file holds {count}.")

    def _revisions_of(self, memory: Memory, record: records.Memory) -> list[Revision]:
        revisions = [Revision(memory_id=memory.pk, **dict(each)) for each in record.revisions]
        states: list[Memory | Revision] = [memory, *revisions]
        self._linking += [row for row in states if row.successor_id or row.supersedes_id]
        if not all(revision.kind for revision in revisions):
            self._of_version_1.append(memory.pk)
        for revision in revisions:
            revision.kind = revision.kind or memory.kind
            revision.occurred_at = revision.occurred_at or memory.occurred_at
        return revisions

    def _place_links(self) -> None:
        """History may name a memory that was deleted, and is not in the file."""
        for row in self._linking:
            links = {"successor_id": self._memories.get(row.successor_id)}
            if isinstance(row, Revision):
                links["supersedes_id"] = self._memories.get(row.supersedes_id)
            type(row).objects.filter(Q(pk=row.pk)).update(**links)

    def _draft(self, pk: UUID, record: records.Memory) -> Memory:
        columns = {name: value for name, value in record if name not in _NOT_COLUMNS}
        memory = Memory(id=pk, team_id=self._team_id, **columns)
        open_flags = [flag for flag in record.flags if not flag.settled_at_revision]
        memory.flagged_as = open_flags[-1].fault if open_flags else ""
        memory.has_secret = holds_secret(memory.text_fields)
        memory.is_used = bool(memory.access_count or memory.last_accessed_at)
        memory.fingerprint = repeats.fingerprint_of(memory)
        return memory

    def _holders_of(self, drafts: Sequence[Memory]) -> dict[Hashable, UUID]:
        """The team's memories that these would repeat, or whose keys they want."""
        fingerprints = [draft.fingerprint for draft in drafts if draft.fingerprint]
        repeats.release_expired(fingerprints)
        keyed = Q(team_id=self._team_id, key__in=[draft.key for draft in drafts if draft.key]) & ~Q(key="")
        holders = Memory.objects.filter(keyed | Q(fingerprint__in=fingerprints)).only(
            "end_user", "key", "workflow_id", "fingerprint"
        )
        return {_identity_of(memory): memory.pk for memory in holders}


def _identity_of(memory: Memory) -> Hashable:
    return (memory.end_user, memory.workflow_id, memory.key) if memory.key else memory.fingerprint or memory.pk
