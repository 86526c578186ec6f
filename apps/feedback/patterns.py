"""What a use case's feedback adds up to, and turning that into a memory."""

from dataclasses import dataclass
from typing import Annotated, Literal

from django.db.models import Count, Func, TextField

from apps.core.actor import Actor, Role
from apps.core.errors import NotFound
from apps.core.inputs import Fraction, Tags, Text, lenient
from apps.feedback.records import FeedbackFilter, GivenStatus, UseCase, matching, reviewed
from apps.memories.inputs import AnyTier, NewMemory
from apps.memories.models import Memory, Tier
from apps.memories.writing.storing import store_memory

MOST_RECORDS_CITED = 200


@dataclass(frozen=True)
class Group:
    status: str
    count: int
    #: How many of them give each reason, commonest first.
    reasons: dict[str, int]


class Pattern(FeedbackFilter):
    status: GivenStatus
    #: The curator's own words. Comments are untrusted, and are never copied.
    content: Text
    kind: Annotated[Literal["insight", "preference"], lenient(str.lower)] = "insight"
    tier: AnyTier = Tier.FACTS
    tags: Tags | None = None
    confidence: Fraction | None = None


def list_use_cases(actor: Actor) -> dict[str, int]:
    return dict(reviewed(actor).values_list("use_case_id").annotate(Count("pk")).order_by("use_case_id"))


def summarise(actor: Actor, use_case: UseCase) -> list[Group]:
    feedback = reviewed(actor).filter(use_case_id=use_case.use_case_id)
    with_reasons = feedback.annotate(reason=Func("reasons", function="unnest", output_field=TextField()))
    reasons = list(
        with_reasons.values_list("status", "reason").annotate(count=Count("pk")).order_by("-count", "reason")
    )
    return [
        Group(status, count, {reason: times for of_status, reason, times in reasons if of_status == status})
        for status, count in feedback.values_list("status").annotate(Count("pk")).order_by("status")
    ]


def promote_pattern(actor: Actor, pattern: Pattern) -> Memory:
    actor.require(Role.CURATOR, "promote a pattern of feedback")
    records = matching(actor, pattern)
    cited = list(records.order_by("-updated_at").values("row_id", "revision")[:MOST_RECORDS_CITED])
    if not cited:
        raise NotFound("No record has this status and reason.")
    citation = pattern.model_dump(mode="json", include={"use_case_id", "status", "reason"})
    new = NewMemory(
        **pattern.model_dump(include={"content", "kind", "tier", "tags", "confidence"}),
        source=f"feedback:{pattern.use_case_id}",
        metadata=citation | {"record_count": records.count(), "records": cited},
    )
    return store_memory(actor, new).memory
