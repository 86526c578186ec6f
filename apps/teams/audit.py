from collections.abc import Callable, Iterable, Sequence

from apps.core.actor import Actor, Role
from apps.core.inputs import Input, Moment, Name
from apps.core.paging import Page, Paging, paginate
from apps.teams.models import AuditEntry

#: Each is called with an entry's actor, action and subjects, in its transaction.
followers: list[Callable[[Actor, str, Sequence[str]], None]] = []

_LOOKUPS = {
    "actor": "actor__icontains",
    "action": "action__startswith",
    "since": "created_at__gte",
    "until": "created_at__lt",
}


class AuditFilter(Input):
    #: Part of its name.
    actor: Name | None = None
    #: Its start, such as `token.` for all that concerns tokens.
    action: Name | None = None
    since: Moment | None = None
    until: Moment | None = None


def record(actor: Actor, action: str, subjects: Iterable[object], **details: object) -> None:
    """Note a change, in its transaction. The log outlives deletion, so no memory's text may go in.

    The detail `was` holds the earlier values of the others.
    """
    if ids := [str(subject) for subject in subjects]:
        AuditEntry.objects.create(
            **actor.scope.own, actor=actor.name, token=actor.token, action=action, subjects=ids, details=details
        )
        for follow in followers:
            follow(actor, action, ids)


def read_log(actor: Actor, wanted: AuditFilter, paging: Paging) -> Page[AuditEntry]:
    actor.require_whole_team(Role.ADMIN, "read the audit log")
    conditions = {_LOOKUPS[name]: value for name, value in wanted if value is not None}
    return paginate(AuditEntry.objects.filter(team_id=actor.team_id, **conditions), paging, "-created_at")
