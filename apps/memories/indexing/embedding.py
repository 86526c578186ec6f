"""A worker's turn at the embedding queue."""

import logging
from collections.abc import Mapping
from uuid import UUID

from django.conf import settings

from apps.core import metrics
from apps.core.fair_share import take_slot, worker_time
from apps.index import jobs
from apps.index.texts import Text
from apps.index.vectors import save_vectors
from apps.memories.indexing.index_entries import texts_of
from apps.memories.models import Memory
from apps.providers.embedding import Embedder, EmbedderUnavailable, EmbeddingFailed

logger = logging.getLogger(__name__)


def embed_next_batch() -> bool:
    """Embed one batch. False when nothing is due for this worker.

    Where there are several workers, one never takes a bulk load, so that single writes do not wait behind one.
    """
    with take_slot(max(settings.TEAMLORE_WORKERS - 1, 1), "bulk embedding") as takes_bulk:
        if batch := jobs.claim_batch(takes_bulk=takes_bulk):
            with worker_time.charging(batch.space.team_id):
                _embed_batch(batch)
    return batch is not None


def _embed_batch(batch: jobs.Batch) -> None:
    memories = Memory.objects.filter(pk__in=batch.memory_ids)
    try:
        _embed(batch, batch.space.embedder, texts_of(memories))
    except EmbedderUnavailable as error:
        metrics.count_provider_failure("embedder")
        logger.warning("Embedding waits: %s", error)
        jobs.record_outage(batch, str(error), error.wait)


def _embed(batch: jobs.Batch, embedder: Embedder, texts: Mapping[UUID, Text]) -> None:
    """Save what can be embedded, halving the batch to find a text that cannot."""
    if not texts:
        return
    try:
        embedded = embedder.embed_texts([text.words for text in texts.values()])
    except EmbedderUnavailable:
        raise
    except EmbeddingFailed as error:
        _require_working(embedder)
        if len(texts) == 1:
            metrics.count_provider_failure("embedder")
            jobs.record_failures(batch, dict.fromkeys(texts, str(error)))
        else:
            items = list(texts.items())
            _embed(batch, embedder, dict(items[: len(items) // 2]))
            _embed(batch, embedder, dict(items[len(items) // 2 :]))
    else:
        save_vectors(batch, texts, dict(zip(texts, embedded, strict=True)))


def _require_working(embedder: Embedder) -> None:
    """An embedder that fails on a plain word too is having an outage, which is no text's fault."""
    try:
        embedder.embed_texts(["hello"])
    except EmbeddingFailed as error:
        raise EmbedderUnavailable(str(error)) from error
