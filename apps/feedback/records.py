"""People's verdicts on the records of a use case. They have no tags, so a limited caller gets only the decision."""

from typing import Annotated

from django.db.models import QuerySet
from django.utils import timezone
from more_itertools import flatten, unique_everseen
from pydantic import AfterValidator, Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.inputs import Input, Name, Note, lenient, refuse_outer_spaces
from apps.core.paging import Page, Paging, paginate
from apps.core.text import fold_case
from apps.feedback.models import FeedbackChange, FeedbackStatus, RecordFeedback, Verdict
from apps.memories.writing.locking import check_revision
from apps.teams import audit
from apps.teams.credentials import refuse_secret_names, screened
from apps.teams.idempotency import Retriable, is_retry


def _a_verdict(status: FeedbackStatus) -> FeedbackStatus:
    if status == FeedbackStatus.UNREVIEWED:
        raise ValueError("Must be good_fit, not_fit or needs_review. To make a record unreviewed, clear it.")
    return status


def _distinct(reasons: list[str]) -> list[str]:
    return list(unique_everseen(reasons, key=fold_case))


GivenStatus = Annotated[FeedbackStatus, lenient(str.lower), AfterValidator(_a_verdict)]
Reason = Annotated[Name, AfterValidator(str.strip)]
Reasons = Annotated[list[Reason], Field(max_length=limits.REASONS), AfterValidator(_distinct)]


class UseCase(Input):
    use_case_id: Name


class FeedbackFilter(UseCase):
    status: GivenStatus | None = None
    reason: Reason | None = None


class Record(UseCase):
    row_id: Name


class SeenRecord(Record, Retriable):
    #: 0 for a record that was never reviewed.
    expected_revision: int | None = None


class NewFeedback(SeenRecord):
    status: GivenStatus
    comment: Note = ""
    reasons: Reasons = []


def get_feedback(actor: Actor, record: Record) -> RecordFeedback:
    feedback = _stored_or_unreviewed(actor, record)
    if actor.scope.is_whole_team:
        return feedback
    return RecordFeedback(use_case_id=record.use_case_id, row_id=record.row_id, status=feedback.status)


def reviewed(actor: Actor) -> QuerySet[RecordFeedback]:
    actor.require_every_tag(Role.READER, "list record feedback")
    return RecordFeedback.objects.filter(team_id=actor.team_id).exclude(status=FeedbackStatus.UNREVIEWED)


def matching(actor: Actor, wanted: FeedbackFilter) -> QuerySet[RecordFeedback]:
    feedback = reviewed(actor).filter(use_case_id=wanted.use_case_id)
    if wanted.status:
        feedback = feedback.filter(status=wanted.status)
    if not wanted.reason:
        return feedback
    in_use = flatten(feedback.values_list("reasons", flat=True).distinct())
    return feedback.filter(
        reasons__overlap=list({each for each in in_use if fold_case(each) == fold_case(wanted.reason)})
    )


def list_feedback(actor: Actor, wanted: FeedbackFilter, paging: Paging) -> Page[RecordFeedback]:
    return paginate(matching(actor, wanted), paging, "-updated_at")


def read_history(actor: Actor, record: Record, paging: Paging) -> Page[FeedbackChange]:
    actor.require_every_tag(Role.READER, "read the history of record feedback")
    return paginate(FeedbackChange.objects.filter(feedback__in=_stored(actor, record)), paging, "-revision")


def set_feedback(actor: Actor, new: NewFeedback) -> RecordFeedback:
    refuse_secret_names(actor.team_id, use_case_id=new.use_case_id, row_id=new.row_id)
    comment, reasons = screened(actor.team_id, new.comment, "comment"), screened(actor.team_id, new.reasons, "reasons")
    return _give_verdict(actor, new, new.status, comment, reasons)


def clear_feedback(actor: Actor, seen: SeenRecord) -> RecordFeedback:
    return _give_verdict(actor, seen, FeedbackStatus.UNREVIEWED, "", [])


@atomic_write
def _give_verdict(actor: Actor, seen: SeenRecord, status: str, comment: str, reasons: list[str]) -> RecordFeedback:
    actor.require_every_tag(Role.CURATOR, "set or clear record feedback")
    is_repeated = is_retry(actor, seen)
    lock("feedback", actor.team_id, seen.use_case_id, seen.row_id)
    feedback = _stored_or_unreviewed(actor, seen)
    if is_repeated:
        return feedback
    check_revision(seen.expected_revision, feedback.revision)
    if (feedback.status, feedback.comment, feedback.reasons) == (status, comment, reasons):
        return feedback

    was = {"status": feedback.status}
    feedback.status, feedback.comment, feedback.reasons = status, comment, reasons
    feedback.revision, feedback.updated_by, feedback.updated_at = feedback.revision + 1, actor.name, timezone.now()
    feedback.save()
    feedback.changes.create(**{field.name: getattr(feedback, field.name) for field in Verdict._meta.fields})
    audit.record(actor, "feedback.changed", [seen.row_id], use_case=seen.use_case_id, status=status, was=was)
    return feedback


def _stored(actor: Actor, record: Record) -> QuerySet[RecordFeedback]:
    return RecordFeedback.objects.filter(team_id=actor.team_id, use_case_id=record.use_case_id, row_id=record.row_id)


def _stored_or_unreviewed(actor: Actor, record: Record) -> RecordFeedback:
    if stored := _stored(actor, record).first():
        return stored
    refuse_outer_spaces(record.use_case_id, "use_case_id")
    refuse_outer_spaces(record.row_id, "row_id")
    return RecordFeedback(team_id=actor.team_id, use_case_id=record.use_case_id, row_id=record.row_id)
