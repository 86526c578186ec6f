from collections.abc import Sequence
from uuid import UUID

from django.db.models import Case, IntegerField, Q, QuerySet, When
from django.db.models.expressions import RawSQL

from apps.core.actor import Actor
from apps.core.end_users import NOBODY
from apps.core.errors import NotFound
from apps.core.inputs import Id, Input, Name
from apps.core.paging import Page, Paging, paginate, paginate_each
from apps.core.prefetching import prefetched
from apps.core.projects import ProjectOrTeamWide
from apps.documents.models import Document, DocumentState
from apps.memories.filters import reachable as reachable_memories
from apps.memories.models import STAGED, Memory, Status, Tier
from apps.memories.writing.locking import check_revision

WAITS_FOR_REVIEW = Q(tier=Tier.PROPOSED, status=Status.ACTIVE, chunk_count__gt=0, end_user=NOBODY)
_UNEMBEDDED = """
    SELECT count(*) FROM memories_memory chunk JOIN index_embeddingjob job ON job.memory_id = chunk.id
    JOIN index_space space ON space.id = job.space_id AND space.is_active
    WHERE chunk.document_id = documents_document.id AND chunk.status = %s
"""
_IN_STATE = {
    DocumentState.READY: Q(upload=None),
    DocumentState.PENDING: Q(upload__due_at__isnull=False),
    DocumentState.FAILED: Q(upload__isnull=False, upload__due_at=None),
}


class DocumentReference(Input):
    id: Id


class SeenDocument(DocumentReference):
    expected_revision: int | None = None


class DocumentFilter(Input):
    needs_review: bool = False
    #: Leaves out the team's, for an actor with an end user.
    own_only: bool = False
    state: DocumentState | None = None
    #: Part of the document's name, in any case.
    name: Name | None = None
    #: Only this project's, whichever the actor works in. Blank for only the team-wide.
    project: ProjectOrTeamWide | None = None


def visible(actor: Actor) -> QuerySet[Document]:
    return Document.objects.filter(actor.scope.filter(Document)).select_related("upload").defer("upload__data")


def in_own_place(actor: Actor) -> QuerySet[Document]:
    """The documents that the actor's uploads could replace. Each end user and each project has names of its own."""
    return visible(actor).filter(**actor.scope.own, project=actor.project)


def reachable(actor: Actor) -> QuerySet[Document]:
    return visible(actor.reaching_end_users())


def find_document(actor: Actor, reference: DocumentReference) -> Document | None:
    return reachable(actor).filter(pk=reference.id).first()


def lock_document(actor: Actor, seen: DocumentReference) -> Document:
    # Read after locking: a locking join would give the upload as it was before the wait.
    in_scope = Document.objects.filter(actor.reaching_end_users().scope.filter(Document), pk=seen.id)
    locked = list(in_scope.select_for_update().values("pk"))
    if not locked:
        raise NotFound("No document has this id.", field="id")
    document = reachable(actor).get(pk=seen.id)
    check_revision(getattr(seen, "expected_revision", None), document.revision)
    return document


def list_documents(actor: Actor, wanted: DocumentFilter, paging: Paging) -> Page[Document]:
    unembedded = Case(When(upload__staged_count__gt=0, then=RawSQL(_UNEMBEDDED, [STAGED], IntegerField())))
    documents = visible(actor).annotate(unembedded=unembedded)  # type: ignore[no-redef]
    documents = documents.filter(actor.in_project() if wanted.project is None else Q(project=wanted.project))
    if wanted.needs_review:
        documents = documents.filter(WAITS_FOR_REVIEW)
    if wanted.own_only:
        documents = documents.filter(**actor.scope.own)
    if wanted.state:
        documents = documents.filter(_IN_STATE[wanted.state])
    if wanted.name:
        documents = documents.filter(name__icontains=wanted.name)
    return paginate(documents, paging, "-created_at")


def list_chunks(actor: Actor, reference: DocumentReference, paging: Paging) -> Page[Memory]:
    """A document's chunks, in the file's order."""
    return paginate(reachable_memories(actor).filter(document_id=reference.id), paging, "occurred_at")


def chunks_of(actor: Actor, document: Document, paging: Paging) -> Page[Memory]:
    """`list_chunks` for each document of a list."""

    def load(documents: Sequence[Document]) -> dict[UUID, Page[Memory]]:
        ids = [each.pk for each in documents]
        return paginate_each(reachable_memories(actor), "document_id", ids, paging, "occurred_at")

    return prefetched(document, ("chunks", actor, paging), load)[document.pk]
