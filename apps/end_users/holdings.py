"""Which end users a team holds something about, and what."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Model, Q

from apps.context.models import Receipt
from apps.core.actor import Actor, Role
from apps.core.end_users import NOBODY, EndUserReference
from apps.core.errors import Forbidden
from apps.core.inputs import Input, Name, OptionalName
from apps.documents.models import Document
from apps.memories.models import Memory
from apps.runs.models import Run
from apps.teams.models import Token

#: The tables that people know by name.
HELD: dict[str, type[Model]] = {
    "memories": Memory,
    "documents": Document,
    "runs": Run,
    "receipts": Receipt,
    "tokens": Token,
}


class EndUserFilter(Input):
    #: Part of an id, in any case.
    query: Name | None = None
    after: OptionalName = NOBODY


@dataclass(frozen=True)
class EndUser:
    id: str
    memories: int
    last_written_at: datetime | None


def list_end_users(actor: Actor, wanted: EndUserFilter, most: int) -> list[EndUser]:
    """A team's end users, sorted by id. An end user has no row of their own, so each table is asked."""
    actor.require_every_tag(Role.CURATOR, "list end users")
    later = Q(team_id=actor.team_id, end_user__gt=wanted.after) & ~Q(end_user=NOBODY)
    matching = later & Q(end_user__icontains=wanted.query) if wanted.query else later
    first, *others = (
        model._default_manager.filter(matching)
        .values_list("end_user", flat=True)
        .distinct()
        .order_by("end_user")[:most]
        for model in HELD.values()
    )
    ids = list(first.union(*others).order_by("end_user")[:most])
    memories = Memory.objects.filter(team_id=actor.team_id, end_user__in=ids).values_list("end_user")
    figures = {id: rest for id, *rest in memories.annotate(Count("pk"), Max("updated_at"))}
    return [EndUser(id, *figures.get(id, (0, None))) for id in ids]


def count_held(actor: Actor, end_user: EndUserReference) -> dict[str, int]:
    require_charge_of(actor, end_user, "count what is held about an end user")
    theirs = {"team_id": actor.team_id, "end_user": end_user.id}
    return {name: model._default_manager.filter(**theirs).count() for name, model in HELD.items()}


def require_charge_of(actor: Actor, end_user: EndUserReference, action: str) -> None:
    """Require a curator, or an agent acting for this end user. A limit to tags would hide part of what is held."""
    actor.require(Role.AGENT if actor.end_user == end_user.id else Role.CURATOR, action)
    if not actor.scope.has_every_tag:
        raise Forbidden(f"A token limited to tags cannot {action}.")
