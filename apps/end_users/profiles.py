"""An end user's profile as a curator sees it: each field with the values that it has had."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q

from apps.core.actor import Actor
from apps.core.end_users import EndUserReference
from apps.core.prefetching import grouped, prefetch_together
from apps.end_users.holdings import require_access_to
from apps.memories.inputs import MemoryFilter
from apps.memories.keys.hiding import hidden_keys
from apps.memories.keys.profiles import current_fields
from apps.memories.memory_types import PROFILE_FIELDS
from apps.memories.models import Action, Memory, Revision, Status
from apps.memories.reading import listed, messages_cited_by, said_at, visible_revisions

_REVISIONS_READ = 2000
_SAYS_NOTHING_NEW = Q(action=Action.FLAGGED) | ~Q(status=Status.ACTIVE)


@dataclass(frozen=True)
class HeldValue:
    #: The revision that first gave the field this value.
    revision: Revision
    #: The messages that it was learned from or confirmed by.
    evidence: list[Memory]


@dataclass(frozen=True)
class FieldHistory:
    field: Memory
    #: Latest first, beginning with the present one.
    values: list[HeldValue]
    #: A curated key of the team's has the same name and hides this field, so agents are not told it.
    is_hidden: bool


def profile_with_history(actor: Actor, end_user: EndUserReference) -> list[FieldHistory]:
    require_access_to(actor, end_user, "see what is held about an end user")
    fields = prefetch_together(
        current_fields(listed(actor, MemoryFilter(end_user_id=end_user.id)).filter(PROFILE_FIELDS))
    )
    kept = visible_revisions(actor).filter(memory__in=fields).exclude(_SAYS_NOTHING_NEW)
    latest_first = kept.order_by("-created_at", "-number")[:_REVISIONS_READ]
    revisions = grouped((revision.memory_id, revision) for revision in latest_first)
    hidden = hidden_keys(actor.scope.for_end_user(end_user.id))
    histories = []
    for field in fields:
        values = _values_in(revisions.get(field.pk, []), messages_cited_by(actor, field))
        histories.append(FieldHistory(field, values, is_hidden=field.pk in hidden))
    return histories


def _values_in(latest_first: list[Revision], cited: list[Memory]) -> list[HeldValue]:
    values = []
    for _, alike in groupby(latest_first, key=lambda revision: revision.content):
        in_order = list(alike)[::-1]
        dates = dict.fromkeys(revision.occurred_at for revision in in_order)
        values.append(HeldValue(in_order[0], [message for date in dates for message in said_at(date, cited)]))
    return values
