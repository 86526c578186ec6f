"""Taking an end user's text and id out of every table."""

from dataclasses import replace

from django.db.models import Q

from apps.context.models import Receipt
from apps.core.actor import Actor
from apps.core.database import atomic_write, lock_rows
from apps.core.end_users import NOBODY, EndUserReference
from apps.documents.models import Document
from apps.end_users.holdings import count_held, require_access_to
from apps.insights.models import Check, Recall
from apps.insights.recalls.expiring import delete_recalls
from apps.learning.models import Learning, ThreadToSummarise
from apps.memories.models import Memory
from apps.memories.review.flagging import flags_raised_for, withdraw
from apps.memories.writing.erasing import Override, erase_all
from apps.memories.writing.locking import lock_memories
from apps.runs.models import Run
from apps.teams import audit
from apps.teams.models import AuditEntry, IdempotentRequest, Token


@atomic_write
def erase_end_user(actor: Actor, end_user: EndUserReference) -> dict[str, int]:
    """Erase all that the team holds about an end user, and give how many rows of each sort went."""
    require_access_to(actor, end_user, "erase an end user")
    eraser = replace(actor, scope=actor.scope.for_end_user(end_user.id))
    theirs = eraser.scope.own
    # A worker saves only while it holds the row of its work. So what it has saved by now is seen
    # below, and anything later finds the row gone.
    for work in (Run, Learning, ThreadToSummarise, Document):
        lock_rows(work.objects.filter(**theirs))
    counts = count_held(actor, end_user)

    for model in (Run, Document, Learning, Receipt, Check, Token, IdempotentRequest):
        model._default_manager.filter(**theirs).only("pk").delete()
    delete_recalls(Recall.objects.filter(**theirs))
    flags = flags_raised_for(eraser)
    flagged = list(flags.values_list("memory", flat=True))
    lock_memories(Memory.objects.filter(Q(**theirs) | Q(pk__in=flagged)))
    withdraw(eraser, list(flags))
    counts["memories"] = erase_all(eraser, Memory.objects.filter(**theirs), Override.ERASURE_OF_A_PERSON)
    for added_to in (ThreadToSummarise, AuditEntry):  # Last, since erasing memories adds to these.
        added_to.objects.filter(**theirs).delete()
    if any(counts.values()):
        unnamed = replace(actor, scope=actor.scope.for_end_user(NOBODY))
        audit.record(unnamed, "end_user.erased", [actor.team_id], **counts)
    return counts
