"""How a later app follows a memory's change inside its transaction. Each registers in its AppConfig."""

from collections.abc import Callable, Iterable, Sequence
from uuid import UUID

from django.db.models import QuerySet

from apps.core.actor import Actor
from apps.memories.history.writes import PendingWork, WorkKind, Writes
from apps.memories.inputs import MemoryFilter
from apps.memories.models import Action, Memory

#: Called with memories that are about to be locked. Each takes the locks that come before theirs, and gives the ids
#: of other memories that a change to these will reach.
before_locking: list[Callable[[Sequence[Memory]], Iterable[UUID]]] = []
#: Called with a locked memory and the text that it is about to get. Each may refuse, or set the memory's heading.
before_rewording: list[Callable[[Memory, str, Action], None]] = []
#: Called with the memories of each new revision, as they now stand.
after_revision: list[Callable[[Actor, Sequence[Memory]], None]] = []
#: Called with the ids of memories that are locked and about to be deleted.
before_erasure: list[Callable[[Actor, Sequence[UUID]], None]] = []
#: Each gives the memories that `before_erasure` will delete along with these, for a preview.
erased_along: list[Callable[[QuerySet[Memory]], QuerySet[Memory]]] = []
#: Each gives the names of the documents that have no chunks but these.
emptied_documents: list[Callable[[QuerySet[Memory]], Iterable[str]]] = []
#: Each gives the numbers of a memory's revisions that must be kept, however old they are.
revisions_needed: list[Callable[[Memory], Iterable[int]]] = []
#: Each locks and gives one kind of the unfinished work that would add to some writes.
pending_work: dict[WorkKind, Callable[[Actor, Writes], Iterable[PendingWork]]] = {}
#: Called with a document's id and a reason, when a revert takes back its chunks.
reject_document: list[Callable[[Actor, UUID, str], None]] = []
#: Called with a locked chunk, and whether it should be pinned. Its document keeps the pin, for its whole section.
pin_chunk: list[Callable[[Actor, Memory, bool], None]] = []
#: Called with memories. Gives pairs of ids: one of those memories, and another that its promotion would end.
ended_by_promotion: list[Callable[[Sequence[Memory]], Iterable[tuple[UUID, UUID]]]] = []

#: Called with a filter whose memories are about to be deleted, to drop the work that would write more of them.
before_clearing: list[Callable[[Actor, MemoryFilter], None]] = []

#: Called with the memories that were just given a credential, whether it was kept or redacted.
secret_found: list[Callable[[Actor, Sequence[Memory]], None]] = []
