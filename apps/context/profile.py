"""The end user's profile, which is told with every task."""

from django.db.models import Q

from apps.context.choice import ALWAYS, Choice, Chosen, Section
from apps.context.gathering import Gatherer
from apps.core.database import fetch_models_where
from apps.memories.keys.profiles import current_fields
from apps.memories.memory_types import PROFILE_FIELDS
from apps.memories.models import Memory

_IS_IN_THE_PROFILE = "It is a field of the end user's profile, which is told with every task."


def choose_profile(gatherer: Gatherer, among: Q) -> Choice:
    """The oldest field goes first, so that a new one never pushes it out."""
    pool = gatherer.pool_told_always(PROFILE_FIELDS & Q(end_user=gatherer.reader.end_user) & among)
    fields = current_fields(fetch_models_where(Memory, pool.where, pool.params))
    return [Chosen(field, Section.PROFILE, ALWAYS, _IS_IN_THE_PROFILE) for field in fields]
