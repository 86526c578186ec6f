"""Embeddings from OpenAI, or any server that speaks its API."""

import time
from collections.abc import Sequence
from concurrent.futures import Future
from datetime import timedelta
from http import HTTPStatus

import numpy as np
import openai
from django.conf import settings
from more_itertools import constrained_batches
from semantic_text_splitter import TextSplitter

from apps.core import deadlines
from apps.providers import hosted
from apps.providers.embedding import EmbedderUnavailable, EmbeddingFailed, Window, unit

_OPENAI_HOST, _INPUTS_AT_OPENAI, _INPUTS_ELSEWHERE = "api.openai.com", 2048, 32
#: OpenAI takes 300,000 tokens a request, and a token is at least a byte.
_BYTES_PER_REQUEST = 300_000
_BATCH_SECONDS = 20
_QUERY_SECONDS = 2.5
#: After so many failures in a row, queries fail at once, and one is sent now and then to see if the host is back.
_FAILURES_TOLERATED = 3
_PROBING_SECONDS = 2
_MAY_MEAN_TOO_MANY = (HTTPStatus.BAD_REQUEST, HTTPStatus.REQUEST_ENTITY_TOO_LARGE, HTTPStatus.UNPROCESSABLE_ENTITY)
_NOT_ABOUT_THE_TEXTS = (
    TimeoutError,
    openai.APIConnectionError,
    openai.AuthenticationError,
    openai.NotFoundError,
    openai.PermissionDeniedError,
    openai.RateLimitError,
)


class _Refused(EmbeddingFailed):
    """There may have been too many inputs. Hosts have no common way of saying so."""


class OpenAIEmbedder:
    chance_similarity = 0.05  # As for OpenAI's own models. Measuring it would send text that nobody asked to send.

    def __init__(self, model: str) -> None:
        self._model = model
        window = settings.TEAMLORE_HOSTED_WINDOW
        self._splitter = TextSplitter(window, overlap=window // 10)
        try:
            # The embedding queue retries with backoff, and a search falls back on keywords.
            self._client = openai.AsyncOpenAI(max_retries=0)
        except openai.OpenAIError as error:
            raise EmbedderUnavailable("Set OPENAI_API_KEY; a server that checks no key accepts any.") from error
        self._embeddings = self._client.embeddings  # The SDK imports this on first use, which no query should wait for.
        usual_inputs = _INPUTS_AT_OPENAI if self._client.base_url.host == _OPENAI_HOST else _INPUTS_ELSEWHERE
        self._most_inputs: int = settings.TEAMLORE_HOSTED_INPUTS or usual_inputs
        self._failures, self._last_failure = 0, ""
        self._next_probe = self._busy_until = 0.0

    def embed_texts(self, texts: Sequence[str]) -> list[list[Window]]:
        pieces = [self._split(text) for text in texts]
        inputs = [piece for of_text in pieces for piece in of_text]
        requests = constrained_batches(inputs, _BYTES_PER_REQUEST, self._most_inputs, lambda text: len(text.encode()))
        windows = (window for request in requests for window in self._embed_in_halves(list(request)))
        return [[next(windows) for _ in of_text] for of_text in pieces]

    def knows_word(self, word: str) -> bool:
        """There is no vocabulary to look in, so only a word that is written like a name is doubted."""
        return word.islower()

    def embed_query(self, query: str) -> Window:
        inputs = self._split(query)[:1]
        if self._failures < _FAILURES_TOLERATED:
            return self._outcome(self._begin(inputs, _QUERY_SECONDS))[0]
        if time.monotonic() >= self._next_probe:
            self._next_probe = time.monotonic() + _PROBING_SECONDS
            self._begin(inputs, _QUERY_SECONDS)
        raise EmbedderUnavailable(self._last_failure)

    def _split(self, text: str) -> list[str]:
        return self._splitter.chunks(text) or [text]

    def _embed_in_halves(self, inputs: list[str]) -> list[Window]:
        try:
            return self._outcome(self._begin(inputs, _BATCH_SECONDS))
        except _Refused:
            if len(inputs) == 1:
                raise
        half = (len(inputs) + 1) // 2
        windows = self._embed_in_halves(inputs[:half]) + self._embed_in_halves(inputs[half:])
        # Both halves were accepted, so the whole request had too many texts.
        self._most_inputs = min(self._most_inputs, half)
        return windows

    def _begin(self, inputs: list[str], seconds: float) -> Future[list[Window]]:
        if (left := self._busy_until - time.monotonic()) > 0:
            raise EmbedderUnavailable(self._last_failure, timedelta(seconds=left))
        return deadlines.begin(self._request(inputs), seconds)

    def _outcome(self, request: Future[list[Window]]) -> list[Window]:
        try:
            return request.result()
        except (openai.APIError, TimeoutError, ValueError, TypeError, AttributeError) as error:
            raise self._failure(error) from None

    def _failure(self, error: Exception) -> EmbeddingFailed:
        is_of_the_reply = not isinstance(error, openai.APIError | TimeoutError)
        problem = "did not answer with a vector for each text" if is_of_the_reply else hosted.describe(error)
        message = f"The embedder {self._model} {problem}."
        if getattr(error, "status_code", None) in _MAY_MEAN_TOO_MANY:
            return _Refused(message)
        wait = hosted.wait_asked_in(error)
        self._failures, self._last_failure = self._failures + 1, message
        self._busy_until = time.monotonic() + wait.total_seconds()
        is_outage = wait or isinstance(error, _NOT_ABOUT_THE_TEXTS)
        return EmbedderUnavailable(message, wait) if is_outage else EmbeddingFailed(message)

    async def _request(self, inputs: list[str]) -> list[Window]:
        reply = await self._embeddings.create(model=self._model, input=inputs)
        # Gemini leaves out an index of 0. Where all are left out, the sort keeps their order.
        rows = sorted(reply.data, key=lambda row: row.index or 0)
        vectors = np.array([row.embedding for row in rows], np.float32)
        is_whole = vectors.ndim == 2 and len(vectors) == len(inputs) and np.isfinite(vectors).all()
        if not (is_whole and vectors.any(axis=1).all()):
            raise ValueError
        self._failures = 0
        return [Window(unit(vector)) for vector in vectors]
