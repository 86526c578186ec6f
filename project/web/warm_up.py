import contextlib
import gc

from django.urls import resolve
from django.utils import timezone

from apps.core.secret_scanning.catalogue import load_catalogue
from apps.providers.embedders import configured_embedder
from apps.providers.embedding import EmbedderUnavailable
from apps.search.dates import periods_named


def warm_up() -> None:
    """Load what the first request would otherwise wait for."""
    resolve("/graphql")
    periods_named("yesterday and on 1 May 2020", timezone.now())
    load_catalogue()
    with contextlib.suppress(EmbedderUnavailable):  # Searches will say so, and answer from keywords.
        configured_embedder()
    gc.freeze()  # These objects live as long as the process, so the garbage collector need never scan them.
