"""Embedding a query on another thread, while the request's own reads the keyword index."""

import logging
from concurrent.futures import ThreadPoolExecutor

from apps.core import metrics
from apps.core.errors import Unavailable
from apps.index.models import Space
from apps.index.vectors import check_dimensions
from apps.providers.embedding import EmbeddingFailed, Window
from apps.teams.credentials import without_secrets

logger = logging.getLogger(__name__)

# Threads start only as they are needed, and each request uses one.
_threads = ThreadPoolExecutor(64, thread_name_prefix="embed")


class QueryEmbedding:
    """Starts embedding a query as it is made. With no space there is nothing to compare with, so the result is None."""

    def __init__(self, space: Space | None, text: str) -> None:
        self._space = space
        self._result = _threads.submit(embed_query, space, without_secrets(space.team_id, text)) if space else None
        #: Set once `if_available` has had to do without the embedding.
        self.warning = ""

    def required(self) -> Window | None:
        return self._result.result() if self._result else None

    def if_available(self) -> Window | None:
        try:
            return self.required()
        except Unavailable as error:
            self.warning = f"Answered from keywords alone. {error}"
            return None

    def knows_word(self, word: str) -> bool:
        """With no model to ask, every word counts as rightly spelt."""
        try:
            return self._space is None or self._space.embedder.knows_word(word)
        except EmbeddingFailed:
            return True


def embed_query(space: Space, text: str) -> Window:
    try:
        embedded = space.embedder.embed_query(text)
        check_dimensions(space, embedded.vector)
    except EmbeddingFailed as error:
        metrics.count_provider_failure("embedder")
        logger.warning("A query was not embedded: %s", error)
        raise Unavailable(str(error)) from error
    return embedded
