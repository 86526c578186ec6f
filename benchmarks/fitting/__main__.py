"""Fit search and context on every retrieval set in a folder: make fit DATA=folder"""

import argparse
import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import django

from benchmarks.datasets import read_sets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with retrieval sets beneath it")
    parser.add_argument("--only", choices=["search", "context"])
    parser.add_argument("--home", type=Path, help="keep the database here, and reuse its teams")
    arguments = parser.parse_args()
    if arguments.home and arguments.only:
        fit(arguments.data, arguments.only, arguments.home)
        return
    # Each part has a process of its own, so that context's reads the weights that search's has just written.
    with tempfile.TemporaryDirectory(prefix="teamlore-fit-") as scratch:
        for part in [arguments.only] if arguments.only else ["search", "context"]:
            options = ["--only", part, "--home", arguments.home or scratch]
            subprocess.run([sys.executable, "-m", "benchmarks.fitting", arguments.data, *options], check=True)


def fit(data: Path, part: str, home: Path) -> None:
    sets = read_sets(data)
    if len(sets) < 2:
        raise SystemExit(f"{data} has one set. It takes two to leave one out.")
    # Empty addresses mean the local servers, so that no team is ever added to a real installation's database.
    os.environ.update(TEAMLORE_HOME=str(home), DATABASE_URL="", REDIS_URL="", DJANGO_SETTINGS_MODULE="project.settings")
    django.setup()
    logging.getLogger("apps.core.background").setLevel(logging.ERROR)  # The fit embeds by itself, with no broker.
    from apps.context.model import MODEL_FILE
    from apps.providers.embedders import prepare_configured_model
    from apps.search.relevance import WEIGHTS_FILE
    from apps.search.updates import THRESHOLDS_FILE
    from benchmarks.fitting.everything import fit_context, fit_search
    from project.installation.migrating import migrate

    migrate()
    prepare_configured_model()
    records = home / "fitting"
    records.mkdir(exist_ok=True)
    if part == "search":
        fit_search(sets, records, WEIGHTS_FILE, THRESHOLDS_FILE)
    else:
        fit_context(sets, records, MODEL_FILE)


if __name__ == "__main__":
    main()
