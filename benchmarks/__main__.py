"""Measure a fresh installation through HTTP: make bench DATA=folder [ARGS="quality scale"]"""

import argparse
import contextlib
import json
import os
import platform
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import (
    against_mem0,
    commands,
    context,
    credentials,
    documents,
    end_users,
    footprint,
    graph,
    handlers,
    insights,
    neighbours,
    pages,
    profiles,
    projects,
    prompts,
    quality,
    scale,
    similar,
    soak,
)
from benchmarks.bench import Bench, Report
from tests.support.installation import Installation

_LARGE_WHEN_QUICK = 50
PARTS: dict[str, Callable[[Bench], Report]] = {
    "quality": quality.alone,
    "mixed": quality.mixed,
    "context": context.handed_over,
    "languages": context.across_languages,
    "similar": similar.among_notes,
    "judge": prompts.judge,
    "prompts": prompts.other_prompts,
    "learning": prompts.learning,
    "mem0": against_mem0.compare,
    "commands": commands.start_times,
    "indexing": scale.indexing_rate,
    "scale": scale.latency_by_size,
    "million": scale.a_million,
    "teams": scale.many_teams,
    "neighbours": neighbours.beside_a_heavy_team,
    "handlers": handlers.compare,
    "moving": scale.moving,
    "fidelity": scale.fidelity,
    "end-users": end_users.among_many,
    "profile": profiles.time_in_context,
    "profile-prompt": profiles.kept_by_a_model,
    "projects": projects.among_many,
    "repositories": projects.in_one_team,
    "sync": projects.syncing_again,
    "load": scale.under_load,
    "footprint": footprint.with_a_large_team,
    "idle": footprint.idle_against_the_last_release,
    "reading": documents.reading_times,
    "pdf": documents.against_plain_text,
    "documents": documents.upload_times,
    "secrets": credentials.misses_and_false_alarms,
    "graph": graph.lookups,
    "recalls": insights.keeping_recalls,
    "insights": insights.over_a_million,
    "grouping": insights.grouping,
    "pages": pages.page_times,
    "soak": soak.mixed_load,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with retrieval sets beneath it")
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parser.add_argument("--large", type=int, default=100_000, help="the size of the large team")
    parser.add_argument("--quick", action="store_true", help="run on tiny sizes, only to see that each part works")
    parser.add_argument("--home", type=Path, help="keep the installation here, and reuse its teams")
    arguments = parser.parse_intermixed_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no part is named {min(unknown)}")

    print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}", flush=True)
    language_model = {
        name: value for name, value in os.environ.items() if name.startswith(("TEAMLORE_LLM", "OPENAI_", "ANTHROPIC_"))
    }
    large = _LARGE_WHEN_QUICK if arguments.quick else arguments.large
    with (
        Installation(arguments.home, **language_model) as installation,
        contextlib.closing(Bench(installation.start(), arguments.data, large, arguments.quick)) as bench,
    ):
        for name in arguments.parts or PARTS:
            started = time.monotonic()
            figures = PARTS[name](bench)
            print(f"{name} ({time.monotonic() - started:.0f} s): {json.dumps(figures, indent=2)}", flush=True)


if __name__ == "__main__":
    main()
