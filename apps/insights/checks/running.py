"""Running checks: on request, daily, after documents have changed and after a change of model."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from apps.context.recalling import Context, preview_context
from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.core.errors import NotFound, Unavailable
from apps.core.inputs import as_stored
from apps.core.work import Postponed, set_aside, work_through
from apps.documents.models import Upload
from apps.index.models import EmbeddingJob, Space
from apps.index.spaces import active_space
from apps.insights.checks.conditions import Conditions, problems_with
from apps.insights.checks.results import record_of
from apps.insights.checks.saving import CheckReference, find_check, list_checks
from apps.insights.models import Check
from apps.teams import audit
from apps.teams.time_zones import in_zone_of

_INTERVAL = timedelta(days=1)
#: A sync sends its files one after another, and the checks should see them all.
_AFTER_A_DOCUMENT = timedelta(seconds=10)
_WHILE_INDEXING = timedelta(seconds=5)
STILL_INDEXING = "Some memories or documents are still being indexed, so these results may change in a moment."


def run_checks(actor: Actor) -> list[Check]:
    return [_run(check) for check in list_checks(actor)]


def run_check(actor: Actor, reference: CheckReference) -> Check:
    if (check := find_check(actor, reference)) is None:
        raise NotFound("No check has this id.", field="id")
    return _run(check)


def is_indexing(team_id: int) -> bool:
    uploads = Upload.objects.filter(document__team_id=team_id, due_at__isnull=False)
    jobs = EmbeddingJob.objects.filter(space__team_id=team_id, space__is_active=True, due_at__isnull=False)
    return uploads.exists() or jobs.exists()


def run_due_checks() -> None:
    has_new_model = Exists(Space.objects.filter(team=OuterRef("team"), is_active=True).exclude(pk=OuterRef("space_id")))
    Check.objects.filter(has_new_model, error="", due_at__gt=timezone.now()).update(due_at=timezone.now())
    work_through(Check.objects.all(), _run_when_settled, set_aside)


def on_audit_entry(actor: Actor, action: str, subjects: Sequence[str]) -> None:
    if action.startswith("document."):
        # After the commit, so that uploads do not queue on the checks' rows.
        transaction.on_commit(partial(_run_soon, actor), robust=True)


def _run_soon(actor: Actor) -> None:
    soon = timezone.now() + _AFTER_A_DOCUMENT
    affected = (
        Check.objects.filter(**actor.scope.own) if actor.end_user else Check.objects.filter(team_id=actor.team_id)
    )
    affected.filter(due_at__gt=soon).update(due_at=soon)


def _run_when_settled(check: Check) -> None:
    """Run the checks once indexing has finished.

    Otherwise a check could fail only for now, and still set off a webhook.
    """
    if is_indexing(check.team_id):
        raise Postponed("It waits until what has been written is indexed.", _WHILE_INDEXING)
    try:
        with in_zone_of(check.team_id):
            _run(check)
    except Unavailable as error:
        raise Postponed(error.message) from None


def _run(check: Check) -> Check:
    # First, so that a document which changes during this run makes it due again.
    Check.objects.filter(pk=check.pk).update(due_at=timezone.now() + _INTERVAL)
    space = active_space(check.team_id)
    context = preview_context(check.asker, check.request)
    if context.is_by_keywords:
        raise Unavailable("The embedder is not answering, so a check's result would mislead. Try again later.")
    return _save_result(check, context, space.pk if space else 0)


@atomic_write
def _save_result(check: Check, context: Context, space_id: int) -> Check:
    stored = Check.objects.select_for_update(no_key=True).filter(pk=check.pk).first()
    check = stored or check
    was_passing = check.passes
    with as_stored():
        conditions = Conditions(**{name: getattr(check, name) for name in Conditions.model_fields})
    check.problems = list(problems_with(context, conditions))
    check.ran_at, check.told, check.space_id = timezone.now(), list(map(record_of, context.entries)), space_id
    check.attempts, check.error = 0, ""
    if check.passes:
        check.passed_at, check.told_when_passing = check.ran_at, check.told
    if stored:  # It may have been deleted while it ran.
        check.save()
    if stored and was_passing and not check.passes:
        audit.record(Actor.system(check.team_id, "checks"), "check.failed", [check.pk])
    return check
