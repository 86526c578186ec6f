"""What a use case's feedback adds up to, and turning that into a memory."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Annotated, Literal

from django.db.models import Count
from more_itertools import unique_everseen

from apps.core.actor import Actor, Role
from apps.core.errors import NotFound
from apps.core.inputs import Fraction, Tags, Text, lenient
from apps.core.prefetching import grouped
from apps.core.text import fold_case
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
    rows = feedback.values_list("status", "reasons").annotate(Count("pk")).order_by("status")
    by_status = grouped((status, (reasons, count)) for status, reasons, count in rows)
    return [Group(status, sum(count for _, count in rows), _tally(rows)) for status, rows in by_status.items()]


def _tally(counted: list[tuple[list[str], int]]) -> dict[str, int]:
    """Reasons that differ only in case or spacing are one, under the spelling that is used most."""
    spellings = defaultdict[str, Counter[str]](Counter)
    for reasons, count in counted:
        for reason in unique_everseen(reasons, key=fold_case):
            spellings[fold_case(reason)][reason] += count
    totals = {max(sorted(used), key=used.__getitem__): used.total() for used in spellings.values()}
    return dict(sorted(totals.items(), key=lambda pair: (-pair[1], pair[0])))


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
