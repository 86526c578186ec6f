"""Making, finding and deleting checks."""

from django.db.models import QuerySet
from django.utils import timezone

from apps.context.inputs import ContextRequest
from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.end_users import NOBODY, EndUserId
from apps.core.errors import Invalid, LimitExceeded, NotFound
from apps.core.inputs import Id, Input
from apps.insights.checks.conditions import Conditions
from apps.insights.models import Check
from apps.insights.recalls.reading import RecallReference, find_recall
from apps.insights.scoping import visible_to
from apps.teams import audit
from apps.teams.agents import agent_meant, reading_as
from apps.teams.credentials import screened

_CONDITIONS = set(Conditions.model_fields)


class NewCheck(Conditions):
    context: ContextRequest
    #: Whom the context is for. The check is erased with them.
    end_user_id: EndUserId | None = None


class CheckOfRecall(Conditions):
    recall_id: Id


class CheckReference(Input):
    id: Id


def visible_checks(actor: Actor) -> QuerySet[Check]:
    actor.require(Role.CURATOR, "manage checks")
    return Check.objects.filter(visible_to(actor, Check))


def list_checks(actor: Actor) -> list[Check]:
    return list(visible_checks(actor).filter(actor.in_project()).order_by("created_at", "pk"))


def count_failing(actor: Actor) -> int:
    return visible_checks(actor).exclude(problems=[]).count()


def find_check(actor: Actor, reference: CheckReference) -> Check | None:
    return visible_checks(actor).filter(pk=reference.id).first()


def save_check(actor: Actor, new: NewCheck) -> Check:
    actor.require(Role.CURATOR, "manage checks")
    if new.context.already_told:
        raise Invalid("A check stands by itself, outside any conversation. Leave it out.", field="context.already_told")
    reading_as(actor, new.context.agent_id)  # This call refuses an agent's name that no context would accept.
    return _save(actor, actor.acting_for(new.end_user_id or NOBODY), new.context, new)


def save_recall_as_check(actor: Actor, new: CheckOfRecall) -> Check:
    """It is asked as the recall was: by the same agent, for the same end user and in the same project."""
    actor.require(Role.CURATOR, "manage checks")
    if (recall := find_recall(actor, RecallReference(id=new.recall_id))) is None:
        raise NotFound("No recall has this id.", field="recall_id")
    # If the limit was only the agent's own, the check does not store it, and so notices when the agent's tags change.
    if recall.tags == reading_as(actor, recall.agent_id or None).scope.tag_limit:
        recall.tags = actor.tag_limit
    return _save(actor, recall.asker, recall.request, new)


@atomic_write
def delete_check(actor: Actor, reference: CheckReference) -> int:
    if not visible_checks(actor).filter(pk=reference.id).delete()[0]:
        raise NotFound("No check has this id.", field="id")
    audit.record(actor, "check.deleted", [reference.id])
    return 1


@atomic_write
def _save(actor: Actor, asker: Actor, request: ContextRequest, conditions: Conditions) -> Check:
    """Saving the same check again gives the first."""
    said = {"task": request.task, "options": Check.options_of(request), **conditions.model_dump(include=_CONDITIONS)}
    fields = {name: screened(actor.team_id, value, name) for name, value in said.items()}
    fields |= Check.asker_fields(asker) | {"agent_id": agent_meant(actor, request.agent_id)}
    lock("checks", actor.team_id)
    if same := Check.objects.filter(**fields).first():
        return same
    if Check.objects.filter(team_id=actor.team_id).count() >= limits.CHECKS:
        raise LimitExceeded(f"A team has up to {limits.CHECKS} checks. Delete one first.")
    check = Check.objects.create(**fields, saved_by=actor.name, due_at=timezone.now())
    audit.record(actor, "check.saved", [check.pk])
    return check
