"""Which end users a team holds something about, and what."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, F, Max, Q, QuerySet

from apps.context.models import Receipt
from apps.core.actor import Actor, Role
from apps.core.end_users import NOBODY, EndUserReference
from apps.core.errors import Forbidden
from apps.core.inputs import Input, Name, OptionalName
from apps.documents.models import Document
from apps.insights.models import Check, Recall
from apps.memories.models import Flag, Memory, Revision
from apps.runs.inputs import RunReference
from apps.runs.models import Run
from apps.teams.models import Token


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
    later = Q(end_user__gt=wanted.after) & ~Q(end_user=NOBODY)
    matching = later & Q(end_user__icontains=wanted.query) if wanted.query else later
    first, *others = (
        rows.filter(matching).values_list("end_user", flat=True).distinct().order_by("end_user")[:most]
        for rows in _held_by(actor.team_id).values()
    )
    ids = list(first.union(*others).order_by("end_user")[:most])
    memories = Memory.objects.filter(team_id=actor.team_id, end_user__in=ids).values_list("end_user")
    figures = {id: rest for id, *rest in memories.annotate(Count("pk"), Max("updated_at"))}
    return [EndUser(id, *figures.get(id, (0, None))) for id in ids]


def count_held(actor: Actor, end_user: EndUserReference) -> dict[str, int]:
    require_access_to(actor, end_user, "count what is held about an end user")
    return {name: rows.filter(end_user=end_user.id).count() for name, rows in _held_by(actor.team_id).items()}


def end_users_with_run(actor: Actor, run: RunReference, most: int) -> list[str]:
    """Those who have a run of this id, whether it was reported or has only asked, written or flagged."""
    actor.require_every_tag(Role.CURATOR, "list end users")
    held = _held_by(actor.team_id)
    revisions = Revision.objects.filter(~Q(run_id=""), memory__team_id=actor.team_id)
    written = revisions.annotate(end_user=F("memory__end_user"))
    first, *others = (
        rows.filter(run_id=run.run_id).exclude(end_user=NOBODY).values_list("end_user", flat=True)
        for rows in (held["runs"], held["receipts"], held["recalls"], held["flags"], written)
    )
    return list(first.union(*others).order_by("end_user")[:most])


def require_access_to(actor: Actor, end_user: EndUserReference, action: str) -> None:
    """Require a curator, or an agent acting for this end user. A limit to tags would hide part of what is held."""
    actor.require(Role.AGENT if actor.end_user == end_user.id else Role.CURATOR, action)
    if not actor.scope.has_every_tag:
        raise Forbidden(f"A token limited to tags cannot {action}.")


def _held_by(team_id: int) -> dict[str, QuerySet[Any]]:
    """The team's rows in each table that holds something about end users, by the name that the Browser shows."""
    return {
        "memories": Memory.objects.filter(team_id=team_id),
        "documents": Document.objects.filter(team_id=team_id),
        "runs": Run.objects.filter(team_id=team_id),
        "receipts": Receipt.objects.filter(team_id=team_id),
        "recalls": Recall.objects.filter(team_id=team_id),
        "checks": Check.objects.filter(team_id=team_id),
        "tokens": Token.objects.filter(team_id=team_id),
        "flags": Flag.objects.filter(memory__team_id=team_id),
    }
