"""How much a memory matters: its confidence, raised by use and halved by every 90 days without any."""

import math
from datetime import timedelta

from django.db.models import FloatField
from django.db.models.expressions import RawSQL

_HALF_LIFE = timedelta(days=90)
_DECAY_PER_SECOND = math.log(2) / _HALF_LIFE.total_seconds()
_USES_TO_GO_HALFWAY = 5
_LEAST_CONFIDENCE = 0.001

#: The logarithm of importance, plus a term that is the same for all memories. Leaving the present time out makes
#: a memory's rank stand still, as a cursor needs.
RANK = RawSQL(
    f"""
    ln(greatest(confidence, {_LEAST_CONFIDENCE}) * (1 - 0.5 / (1 + access_count / {_USES_TO_GO_HALFWAY}::float)))
    + {_DECAY_PER_SECOND}::float * date_part('epoch', greatest(memories_memory.updated_at, last_accessed_at))
    """,
    [],
    FloatField(),
)


def importance_of(confidence: float, uses: int, idle: timedelta) -> float:
    """From 0 to 1."""
    use = 1 - 0.5 / (1 + uses / _USES_TO_GO_HALFWAY)
    return confidence * use * math.exp(-_DECAY_PER_SECOND * max(idle.total_seconds(), 0))
