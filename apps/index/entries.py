"""The index as memories see it: text goes in and comes out by id, inside the caller's transaction."""

from collections.abc import Collection, Mapping
from datetime import timedelta
from uuid import UUID

from apps.index import jobs
from apps.index.keywords import add_keywords, remove_keywords
from apps.index.models import Embedding, EmbeddingJob, Space
from apps.index.spaces import spaces_to_write
from apps.index.texts import Text
from apps.index.vectors import shift_tokens

_COALESCING_DELAY = timedelta(seconds=2)


def add_texts(team_id: int, texts: Mapping[UUID, Text]) -> None:
    """Index new texts. They are found by keyword on commit, and by meaning once a worker has embedded them."""
    add_keywords(team_id, texts)
    jobs.enqueue(spaces_to_write(team_id), _sizes_of(texts))


def revise_texts(team_id: int, texts: Mapping[UUID, Text]) -> None:
    """Index texts that change often. Their old vectors serve a little longer, so that many changes embed once."""
    remove_keywords(texts)
    add_keywords(team_id, texts)
    jobs.enqueue(spaces_to_write(team_id), _sizes_of(texts), _COALESCING_DELAY)


def move_texts(team_id: int, texts: Mapping[UUID, Text], project_key: int) -> None:
    """Put texts into another project's partition. A worker may be saving them for the old one, so they are queued."""
    revise_texts(team_id, texts)
    Embedding.objects.filter(memory_id__in=list(texts)).update(project_key=project_key)


def change_headings(team_id: int, texts: Mapping[UUID, Text], added_characters: int) -> None:
    """Index texts whose headings have changed by a few words. Their vectors are near enough, and stay."""
    remove_keywords(texts)
    add_keywords(team_id, texts)
    shift_tokens(texts, added_characters)


def remove_texts(team_id: int, memory_ids: Collection[UUID]) -> None:
    remove_keywords(memory_ids)
    # Jobs first: that waits for a worker that is saving, whose vectors the next statement then sees.
    EmbeddingJob.objects.filter(memory_id__in=memory_ids).delete()
    Embedding.objects.filter(memory_id__in=memory_ids).delete()
    if len(memory_ids) > jobs.BATCH_SIZE:
        Space.objects.filter(team_id=team_id, needs_tuning=False).update(needs_tuning=True)


def _sizes_of(texts: Mapping[UUID, Text]) -> dict[UUID, int]:
    return {memory_id: len(text.words) for memory_id, text in texts.items()}
