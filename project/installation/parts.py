"""Running one of `serve`'s children by itself, as a container does."""

import os

from django.conf import settings
from django.db import connection

from apps.core.secret_scanning.catalogue import load_catalogue
from apps.providers.embedders import configured_embedder, configured_model, prepare_configured_model
from apps.providers.embedding import EmbedderUnavailable
from apps.providers.language import configured_language_model
from project.installation.home import Home, SetupError
from project.installation.migrating import require_current
from project.local import services
from project.local.children import Child


def prepare_models() -> None:
    for tier in ["", *settings.TEAMLORE_LLM_TIERS]:
        configured_language_model(tier)  # A misspelt setting is better found now.
    load_catalogue()  # So that it is compiled once, and not by every process that follows.
    try:
        prepare_configured_model()
        if not configured_model().startswith("local:"):
            configured_embedder()  # A missing key is better found now.
    except EmbedderUnavailable as error:
        raise SetupError(str(error)) from error


def become_web(host: str, port: int) -> None:
    _become(services.web(Home.from_environment(), host, services.free_address(host, port), port))


def become_worker(queue: str | None) -> None:
    home = Home.from_environment()
    _become(services.slow_worker(home) if queue == "slow" else services.worker(home, queue or "quick,slow"))


def become_scheduler() -> None:
    _become(services.scheduler(Home.from_environment()))


def _become(child: Child) -> None:
    if settings.USES_LOCAL_DATABASE or settings.USES_LOCAL_BROKER:
        raise SetupError("A part on its own needs DATABASE_URL and REDIS_URL. `teamlore serve` needs neither.")
    require_current()
    prepare_models()
    connection.close()
    os.chdir("/")  # So that no folder here is taken for one of our packages.
    os.execve(child.command[0], list(child.command), {**os.environ, **child.environment})
