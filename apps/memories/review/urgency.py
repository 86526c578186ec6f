"""What should be reviewed first: flags, and proposals that touch a curated memory."""

from django.db.models import Q

from apps.core.actor import Actor
from apps.core.prefetching import prefetch_together
from apps.memories.inputs import MemoryFilter
from apps.memories.memory_types import FACTS
from apps.memories.models import CURATED_TIERS, FLAGGED, Memory, Status, Verdict
from apps.memories.reading import listed
from apps.memories.review.consequences import endings_of

_FACTS_LOOKED_AT = 200


def most_urgent(actor: Actor, most: int, project: str | None = None) -> list[Memory]:
    """The memories to review first: flagged ones, then proposals that would end or replace a curated memory."""
    waiting = listed(actor, MemoryFilter(needs_review=True, project=project)).order_by("occurred_at", "pk")
    superseding = Q(supersedes__tier__in=CURATED_TIERS, supersedes__status=Status.ACTIVE)
    judged = Q(judgement__verdict=Verdict.REPLACES, judgement__other__tier__in=CURATED_TIERS)
    first, *others = (waiting.filter(condition).values("pk")[:most] for condition in (FLAGGED, superseding, judged))
    urgent = list(waiting.filter(pk__in=first.union(*others)))
    facts = prefetch_together(list(waiting.filter(FACTS)[:_FACTS_LOOKED_AT]))
    urgent += [fact for fact in facts if any(ended.is_curated for ended in endings_of(actor, fact))]
    return sorted(dict.fromkeys(urgent), key=lambda memory: not memory.flagged_as)[:most]
