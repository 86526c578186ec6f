"""Choosing an embedder by its name, `local:MODEL` or `openai:MODEL`."""

import functools
import threading

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured

from apps.providers import local_embedder, model_files
from apps.providers.embedding import Embedder, EmbedderUnavailable
from apps.providers.recipes import POOLINGS, Recipe, read_recipe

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


def configured_recipe() -> Recipe:
    provider, _, model = configured_model().partition(":")
    files = model_files.find_files(model) if provider == "local" else None
    return read_recipe(files.folder, _recipe_in_settings()) if files else Recipe()


def _recipe_in_settings() -> Recipe:
    pooling = settings.TEAMLORE_POOLING.strip().lower() or "mean"
    if pooling not in POOLINGS:
        raise ImproperlyConfigured(f"TEAMLORE_POOLING is {pooling!r}. Set it to {' or '.join(POOLINGS)}.")
    return Recipe(pooling, settings.TEAMLORE_QUERY_PREFIX, settings.TEAMLORE_PASSAGE_PREFIX)


def configured_embedder() -> Embedder:
    return get_embedder(configured_model(), configured_recipe())


def may_use(model: str) -> bool:
    """Text leaves the machine only while the setting says so, even for a model that is being replaced."""
    return model.startswith("local:") or not configured_model().startswith("local:")


def get_embedder(model: str, recipe: Recipe) -> Embedder:
    if not may_use(model):
        raise EmbedderUnavailable(f"TEAMLORE_EMBEDDER no longer allows {model}.")
    with _loading:
        return _load(model, recipe)


def prepare_configured_model() -> None:
    provider, _, model = configured_model().partition(":")
    if provider == "local":
        local_embedder.prepare(model)
        configured_recipe()  # A recipe that cannot be followed is better found now.


@functools.cache
def _load(name: str, recipe: Recipe) -> Embedder:
    provider, _, model = name.partition(":")
    if provider == "local":
        return local_embedder.LocalEmbedder(model, recipe)

    from apps.providers.openai_embedder import OpenAIEmbedder  # The SDK takes a second to import.

    return OpenAIEmbedder(model)
