"""Embeddings from OpenAI, or any server that speaks its API."""

from collections.abc import Iterator, Sequence

import numpy as np
import openai
from django.conf import settings
from semantic_text_splitter import TextSplitter

from apps.providers.embedding import EmbedderUnavailable, EmbeddingFailed, Window, unit

# The API takes 2,048 inputs and 300,000 tokens a request. A token is at least a byte, so counting
# bytes keeps within that without a tokenizer.
_INPUTS_PER_REQUEST = 2048
_BYTES_PER_REQUEST = 300_000
_BATCH_TIMEOUT_SECONDS = 20
_QUERY_TIMEOUT_SECONDS = 2.5
_NOT_ABOUT_THE_TEXTS = (
    openai.APIConnectionError,
    openai.AuthenticationError,
    openai.NotFoundError,
    openai.PermissionDeniedError,
    openai.RateLimitError,
)


class OpenAIEmbedder:
    chance_similarity = 0.05  # As for OpenAI's own models. Measuring it would send text that nobody asked to send.

    def __init__(self, model: str) -> None:
        self._model = model
        window = settings.TEAMLORE_HOSTED_WINDOW
        self._splitter = TextSplitter(window, overlap=window // 10)
        try:
            # The embedding queue retries with backoff, and a search falls back on keywords.
            self._client = openai.OpenAI(max_retries=0)
        except openai.OpenAIError as error:
            raise EmbedderUnavailable("Set OPENAI_API_KEY; a server that checks no key accepts any.") from error

    def embed_texts(self, texts: Sequence[str]) -> list[list[Window]]:
        pieces = [self._split(text) for text in texts]
        requests = _within_request_limits([piece for of_text in pieces for piece in of_text])
        windows = (window for request in requests for window in self._request(request, _BATCH_TIMEOUT_SECONDS))
        return [[next(windows) for _ in of_text] for of_text in pieces]

    def embed_query(self, query: str) -> Window:
        return self._request(self._split(query)[:1], _QUERY_TIMEOUT_SECONDS)[0]

    def _split(self, text: str) -> list[str]:
        return self._splitter.chunks(text) or [text]

    def _request(self, inputs: list[str], timeout: float) -> list[Window]:
        try:
            reply = self._client.embeddings.create(model=self._model, input=inputs, timeout=timeout)
            vectors = np.array([row.embedding for row in sorted(reply.data, key=lambda row: row.index)], np.float32)
        except openai.APIError as error:
            # The reply's body stays out of the message: it can quote a text or part of the key.
            status = f" (HTTP {error.status_code})" if isinstance(error, openai.APIStatusError) else ""
            failure = EmbedderUnavailable if isinstance(error, _NOT_ABOUT_THE_TEXTS) else EmbeddingFailed
            raise failure(f"The embedder {self._model} failed with {type(error).__name__}{status}.") from None
        except (ValueError, TypeError, AttributeError):
            vectors = np.empty(0, np.float32)
        usable = vectors.ndim == 2 and len(vectors) == len(inputs) and np.isfinite(vectors).all()
        if not usable or not vectors.any(axis=1).all():
            raise EmbeddingFailed(f"The embedder {self._model} did not answer with a vector for each text.")
        return [Window(unit(vector)) for vector in vectors]


def _within_request_limits(inputs: list[str]) -> Iterator[list[str]]:
    request: list[str] = []
    size = 0
    for text in inputs:
        cost = len(text.encode())
        if len(request) == _INPUTS_PER_REQUEST or size + cost > _BYTES_PER_REQUEST:
            yield request
            request, size = [], 0
        request.append(text)
        size += cost
    yield request
