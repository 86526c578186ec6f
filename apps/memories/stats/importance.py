"""How much a memory matters: its confidence, raised by use and halved by every 90 days without any."""

import math
from datetime import timedelta

from django.db.models import Expression, F, FloatField, Func
from django.db.models.functions import Cast, Greatest, Ln

_HALF_LIFE = timedelta(days=90)
_DECAY_PER_SECOND = math.log(2) / _HALF_LIFE.total_seconds()
_USES_TO_GO_HALFWAY = 5
_LEAST_CONFIDENCE = 0.001


def _rank(use: Expression | float, touched_at: Expression | F) -> Expression:
    """The logarithm of importance, plus a term that is the same for all memories.

    Leaving the present time out makes a memory's rank stand still, as a cursor and an index need.
    """
    seconds = Func(
        touched_at, template="date_part('epoch', %(expressions)s AT TIME ZONE 'UTC')", output_field=FloatField()
    )
    return Ln(Greatest("confidence", _LEAST_CONFIDENCE) * use) + _DECAY_PER_SECOND * seconds


_USES = Cast("access_count", FloatField())
RANK = _rank(1.0 - 0.5 / (1.0 + _USES / float(_USES_TO_GO_HALFWAY)), Greatest("updated_at", "last_accessed_at"))
#: RANK for a memory never used. Only this is indexed: an index on RANK would make each use write to every index.
RANK_IF_UNUSED = _rank(0.5, F("updated_at"))


def importance_of(confidence: float, uses: int, idle: timedelta) -> float:
    """A memory's importance, from 0 to 1."""
    use = 1 - 0.5 / (1 + uses / _USES_TO_GO_HALFWAY)
    return confidence * use * math.exp(-_DECAY_PER_SECOND * max(idle.total_seconds(), 0))
