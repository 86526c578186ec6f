"""Following a change of embedder: fill a new space, move search to it, then drop the old one."""

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.db.models.functions import Length
from more_itertools import chunked

from apps.core.database import try_lock
from apps.core.work import logging_errors
from apps.index import hnsw, jobs
from apps.index.models import Space
from apps.index.spaces import as_configured, lock_spaces
from apps.memories.models import Memory
from apps.providers.embedders import may_use
from apps.teams.models import Team

_JOBS_PER_STATEMENT = 10_000


def advance_model_switch() -> None:
    """Take every team one step on. All state is in the tables, so it resumes after any interruption."""
    wanted = as_configured()
    with try_lock("indexes") as ours:
        if not ours:
            return
        # An old space is dropped one step after search has left it, so that no request is still reading it.
        for space in Space.objects.filter(is_active=False).exclude(**wanted):
            with logging_errors():
                _drop(space)
        spaces = Space.objects.filter(team=OuterRef("pk"))
        for team in Team.objects.filter(Exists(spaces), ~Exists(spaces.filter(**wanted))):
            with logging_errors():
                _begin(Space(team=team, **wanted))
        for space in Space.objects.filter(is_active=False, **wanted):
            with logging_errors():
                if _is_ready(space):
                    _activate(space)


@transaction.atomic
def _begin(space: Space) -> None:
    lock_spaces(space.team_id, shared=False)
    space.save()
    sizes = Memory.objects.filter(team=space.team_id).values_list("pk", Length("content"))
    for batch in chunked(sizes.iterator(), _JOBS_PER_STATEMENT):
        jobs.enqueue([space], dict(batch))


def _is_ready(space: Space) -> bool:
    old = Space.objects.get(team=space.team_id, is_active=True)
    if not may_use(old.model):
        return True  # Some vectors are better than old ones that no query can be compared with.
    # Memories that have no vector in the old space either, such as new writes, lose nothing by the move.
    behind = space.jobs.exclude(memory_id__in=old.jobs.values("memory_id"))
    if behind.exclude(due_at=None).exists():
        return False
    if behind.count() > space.embeddings.count():
        return False  # A model that refuses most texts is no replacement.
    hnsw.ensure_index(space)
    return True


@transaction.atomic
def _activate(space: Space) -> None:
    lock_spaces(space.team_id, shared=False)
    Space.objects.filter(team=space.team_id).update(is_active=False)
    Space.objects.filter(pk=space.pk).update(is_active=True)


def _drop(space: Space) -> None:
    hnsw.drop_index(space)
    with transaction.atomic():
        lock_spaces(space.team_id, shared=False)
        space.jobs.all().delete()  # First, to wait for any worker that is saving vectors.
        space.delete()
