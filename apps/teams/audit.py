from collections.abc import Iterable

from apps.core.actor import Actor, Role
from apps.core.paging import Page, Paging, paginate
from apps.teams.models import AuditEntry


def record(actor: Actor, action: str, subjects: Iterable[object], **details: object) -> None:
    """Note a change, in its transaction. The log outlives deletion, so no memory's text may go in."""
    if ids := [str(subject) for subject in subjects]:
        AuditEntry.objects.create(
            team_id=actor.team_id, actor=actor.name, token=actor.token, action=action, subjects=ids, details=details
        )


def read_log(actor: Actor, paging: Paging) -> Page[AuditEntry]:
    actor.require_whole_team(Role.ADMIN, "read the audit log")
    return paginate(AuditEntry.objects.filter(team_id=actor.team_id), paging, "-created_at")
