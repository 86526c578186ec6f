"""Choosing an embedder by its name, `local:MODEL` or `openai:MODEL`."""

import functools
import threading

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from apps.providers import local_embedder
from apps.providers.embedding import Embedder, EmbedderUnavailable

DEFAULT_LOCAL_MODEL = "Xenova/all-MiniLM-L6-v2"

_loading = threading.Lock()


def configured_model() -> str:
    provider, _, model = settings.TEAMLORE_EMBEDDER.partition(":")
    if provider == "local":
        return f"local:{model or DEFAULT_LOCAL_MODEL}"
    if provider == "openai" and model:
        return f"openai:{model}"
    raise ImproperlyConfigured(
        f"TEAMLORE_EMBEDDER is {settings.TEAMLORE_EMBEDDER!r}. Set it to local, local:MODEL or openai:MODEL."
    )


def may_use(model: str) -> bool:
    """Text leaves the machine only while the setting says so, even for a model that is being replaced."""
    return model.startswith("local:") or not configured_model().startswith("local:")


def get_embedder(model: str) -> Embedder:
    if not may_use(model):
        raise EmbedderUnavailable(f"TEAMLORE_EMBEDDER no longer allows {model}.")
    with _loading:
        return _load(model)


def prepare_configured_model() -> None:
    provider, _, model = configured_model().partition(":")
    if provider == "local":
        local_embedder.download(model)


@functools.cache
def _load(name: str) -> Embedder:
    provider, _, model = name.partition(":")
    if provider == "local":
        return local_embedder.LocalEmbedder(model)

    from apps.providers.openai_embedder import OpenAIEmbedder  # The SDK takes a second to import.

    return OpenAIEmbedder(model)
