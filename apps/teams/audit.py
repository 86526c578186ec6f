from collections.abc import Callable, Iterable, Sequence

from apps.core.actor import Actor, Role
from apps.core.inputs import Input, Moment, Name
from apps.core.paging import Page, Paging, paginate
from apps.teams.models import AuditEntry

#: Each is called with an entry's actor, action and subjects, in its transaction.
hooks: list[Callable[[Actor, str, Sequence[str]], None]] = []

_VERBS = {
    "memory": "created edited repeated flagged flag_withdrawn kept promoted rejected superseded ended restored"
    " reindexed deleted",
    "document": "uploaded upload_discarded edited promoted rejected restored deleted",
    "entity": "edited merged unmerged",
    "merge": "dismissed",
    "semantic": "changed",
    "feedback": "changed",
    "run": "reported deleted",
    "check": "saved failed deleted",
    "agent": "configured",
    "member": "invited added changed removed offered_reset password_reset link_withdrawn",
    "token": "created revoked",
    "connection": "made ended",
    "webhook": "added switched_off switched_on deleted",
    "policy": "configured",
    "upkeep": "configured",
    "end_user": "exported erased",
    "team": "renamed exported imported group_granted group_revoked",
}
#: An action is a noun and a verb, as in `token.created`. Only these are recorded, so a filter can offer them all.
ACTIONS = {sort: verbs.split() for sort, verbs in _VERBS.items()}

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
    sort, _, verb = action.partition(".")
    if verb not in ACTIONS[sort]:
        raise ValueError(f"{action} is missing from the audit log's actions.")
    if ids := [str(subject) for subject in subjects]:
        AuditEntry.objects.create(
            **actor.scope.own, actor=actor.name, token=actor.token, action=action, subjects=ids, details=details
        )
        for hook in hooks:
            hook(actor, action, ids)


def read_log(actor: Actor, wanted: AuditFilter, paging: Paging) -> Page[AuditEntry]:
    actor.require_whole_team(Role.ADMIN, "read the audit log")
    conditions = {_LOOKUPS[name]: value for name, value in wanted if value is not None}
    return paginate(AuditEntry.objects.filter(team_id=actor.team_id, **conditions), paging, "-created_at")
