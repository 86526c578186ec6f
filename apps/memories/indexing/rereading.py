"""Reading stored texts again after an upgrade has changed how terms are made. Until then, their old terms serve."""

from django.db import transaction
from more_itertools import map_reduce

from apps.index.keywords import add_keywords, remove_keywords
from apps.index.models import KeywordJob
from apps.memories.indexing.index_entries import texts_of
from apps.memories.models import Memory

_BATCH_SIZE = 200


@transaction.atomic
def reread_next_batch() -> bool:
    """False when nothing more can be done now. A memory that a writer holds is left for later, so nobody waits."""
    ids = list(KeywordJob.objects.select_for_update(skip_locked=True).values_list("pk", flat=True)[:_BATCH_SIZE])
    existing = Memory.objects.filter(pk__in=ids)
    memories = list(existing.select_for_update(skip_locked=True, no_key=True))
    remove_keywords([memory.pk for memory in memories])
    for team_id, of_team in map_reduce(memories, lambda memory: memory.team_id).items():
        add_keywords(team_id, texts_of(of_team))

    held_by_writers = existing.exclude(pk__in=[memory.pk for memory in memories]).values("pk")
    done, _ = KeywordJob.objects.filter(pk__in=ids).exclude(pk__in=held_by_writers).delete()
    return done > 0
