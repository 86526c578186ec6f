"""Deleting the recalls that are past their team's `recall_days`."""

from datetime import timedelta

from django.db.models import DurationField, Exists, ExpressionWrapper, OuterRef, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from apps.core.work import logging_errors
from apps.insights.models import QuestionGroup, Recall
from apps.teams.models import Policy

_ROWS_PER_STATEMENT = 5000


def delete_expired_recalls() -> None:
    retention = ExpressionWrapper(OuterRef("recall_days") * timedelta(days=1), DurationField())
    has_expired = Exists(Recall.objects.filter(team=OuterRef("team"), created_at__lte=Now() - retention))
    for policy in Policy.objects.filter(has_expired):
        with logging_errors():
            delete_recalls(older_than(policy.team_id, policy.recall_days))


def older_than(team_id: int, days: int) -> QuerySet[Recall]:
    return Recall.objects.filter(team_id=team_id, created_at__lte=timezone.now() - timedelta(days=days))


def delete_recalls(recalls: QuerySet[Recall]) -> None:
    """A group's vector is made from its questions, so the group goes with the last of them."""
    while batch := dict(recalls.values_list("pk", "group")[:_ROWS_PER_STATEMENT]):
        Recall.objects.filter(pk__in=batch).delete()
        is_in_use = Exists(Recall.objects.filter(group=OuterRef("pk")))
        QuestionGroup.objects.filter(~is_in_use, pk__in=set(batch.values()) - {None}).delete()
