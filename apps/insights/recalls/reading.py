"""Reading recalls back, and rating them."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import UUID

from django.db.models import Q, QuerySet
from django.utils import timezone

from apps.context.explaining import Explanation
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.end_users import EndUserId
from apps.core.errors import NotFound
from apps.core.inputs import Id, Input, MemoryId, Name, Note
from apps.core.paging import Page, Paging, paginate
from apps.core.prefetching import prefetch_together, prefetched
from apps.insights.models import Recall
from apps.insights.scoping import visible_to
from apps.memories.filters import id_meant, reachable
from apps.memories.models import Memory
from apps.teams.credentials import screened
from apps.teams.models import Policy

_LOOKUPS = {
    "run_id": "run_id",
    "agent_id": "agent_id",
    "end_user_id": "end_user",
    "contains": "task__icontains",
    "unanswered": "is_unanswered",
    "helped": "helped",
}


class RecallReference(Input):
    id: Id


class Rating(RecallReference):
    helped: bool
    comment: Note = ""


class RecallFilter(Input):
    run_id: Name | None = None
    agent_id: Name | None = None
    end_user_id: EndUserId | None = None
    #: Those that were told this memory.
    memory_id: MemoryId | None = None
    #: Part of the task, in any case.
    contains: Name | None = None
    unanswered: bool | None = None
    helped: bool | None = None


def kept_recalls(actor: Actor) -> QuerySet[Recall]:
    """One that is past the team's `recall_days` is gone for every reader, even before a worker has deleted it."""
    kept_from = timezone.now() - timedelta(days=Policy.of(actor.team_id).recall_days)
    return Recall.objects.filter(visible_to(actor, Recall), created_at__gt=kept_from)


def find_recall(actor: Actor, reference: RecallReference) -> Recall | None:
    return kept_recalls(actor).filter(pk=reference.id).first()


def list_recalls(actor: Actor, wanted: RecallFilter, paging: Paging) -> Page[Recall]:
    actor.require(Role.CURATOR, "list recalls")
    conditions = {lookup: value for name, lookup in _LOOKUPS.items() if (value := getattr(wanted, name)) is not None}
    recalls = kept_recalls(actor).filter(actor.in_project(), **conditions)
    if wanted.run_id:
        recalls = recalls.filter(~Q(run_id=""))  # This lets Postgres use the partial index.
    if wanted.memory_id:
        memory_id = id_meant(actor, wanted.memory_id, "memory_id")
        is_hidden = _hidden_among(actor, [memory_id])
        recalls = recalls.none() if is_hidden else recalls.filter(told_ids__contains=[memory_id])
    return paginate(recalls, paging, "-created_at")


@atomic_write
def rate_recall(actor: Actor, rating: Rating) -> Recall:
    """A later rating takes the place of an earlier one."""
    actor.require(Role.AGENT, "rate recalls")
    recall = kept_recalls(actor).filter(pk=rating.id).select_for_update(no_key=True).first()
    if recall is None:
        raise NotFound("No recall has this id. It may be older than the team keeps them.", field="id")
    recall.helped, recall.comment = rating.helped, screened(actor.team_id, rating.comment, "comment")
    recall.save(update_fields=["helped", "comment"])
    return recall


def entries_of(actor: Actor, recall: Recall, *, told: bool) -> list[Explanation]:
    """A deleted memory's entry stays, without its memory. One that has since left the actor's scope is left out."""

    def load(recalls: Sequence[Recall]) -> dict[UUID, Memory | None]:
        ids = {id for each in recalls for id in (*each.told_ids, *each.passed_over_ids)}
        memories = {memory.pk: memory for memory in prefetch_together(list(reachable(actor).filter(pk__in=ids)))}
        return {id: memories.get(id) for id in ids - _hidden_among(actor, list(ids - memories.keys()))}

    memories = prefetched(recall, ("memories", actor), load)
    entries = zip([*recall.told_ids, *recall.passed_over_ids], recall.chances, recall.reason_numbers, strict=True)
    return [
        Explanation(memories[id], chance, recall.reasons[reason], is_told=told)
        for place, (id, chance, reason) in enumerate(entries)
        if (place < len(recall.told_ids)) == told and id in memories
    ]


def _hidden_among(actor: Actor, memory_ids: Sequence[UUID]) -> set[UUID]:
    stored = Memory.objects.filter(team_id=actor.team_id, pk__in=memory_ids)
    return set(stored.exclude(pk__in=reachable(actor).filter(pk__in=memory_ids)).values_list("pk", flat=True))
