"""The disk and memory that an installation takes."""

import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.bench import Bench, Report
from benchmarks.mem0_setup import ROOT, WORK
from tests.support.installation import Installation

_PARTS = {
    "project.local.granian": "web",
    "granian": "web",
    "quick": "worker",
    "slow": "slow worker",
    "beat": "scheduler",
}
_RELEASED_COMMIT = "9ee59cf"  # 0.2.0
_ONLY_NEEDED_BY_THE_RELEASE = ["detect-secrets>=1.5,<2"]
#: Long enough for every scheduled task with a short interval to have run.
_SECONDS_TO_SETTLE = 12


def with_a_large_team(bench: Bench) -> Report:
    from apps.core.database import fetch

    api = bench.team_of(bench.large)
    for question in bench.questions[:100]:
        api.search(question)
    [(disk, memories)] = fetch("SELECT pg_database_size(current_database()), count(*) FROM memories_memory")
    return _memory_of(bench.installation) | {"disk kB per memory": disk // memories / 1000}


def idle_against_the_last_release(bench: Bench) -> Report:
    """Two new installations with the default settings, one after the other."""
    figures = {}
    if bench.is_quick:  # A checkout in CI may lack the history that has the release.
        return _memory_of(bench.installation)
    for name, settings in {"now": {}, "0.2.0": {"PYTHONPATH": str(_installed_release())}}.items():
        with Installation(**settings) as installation:
            installation.start()
            time.sleep(_SECONDS_TO_SETTLE)
            figures[name] = _memory_of(installation)
    return figures | {"ratio": round(figures["now"]["resident MB"] / figures["0.2.0"]["resident MB"], 2)}


def _installed_release() -> Path:
    """A folder with the release's code. It runs on the same libraries as today's code."""
    folder = WORK / _RELEASED_COMMIT
    if not folder.exists():
        with tempfile.NamedTemporaryFile(suffix=".tar") as archive:
            subprocess.run(
                ["git", "archive", "--prefix=release/", _RELEASED_COMMIT], cwd=ROOT, stdout=archive, check=True
            )
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", f"--target={folder}"]
            subprocess.run([*pip, archive.name, *_ONLY_NEEDED_BY_THE_RELEASE], check=True)
    return folder


def _memory_of(installation: Installation) -> Report:
    assert installation.process
    serve = psutil.Process(installation.process.pid)
    parts = Counter(serve=_resident_bytes(serve))
    for child in serve.children():
        name = next((part for word, part in _PARTS.items() if word in child.cmdline()), child.name())
        parts[name] += sum(map(_resident_bytes, [child, *child.children(recursive=True)]))
    return {"resident MB": parts.total() // 2**20, "of which": {name: size // 2**20 for name, size in parts.items()}}


def _resident_bytes(process: psutil.Process) -> int:
    """Pages that several processes share, such as Postgres's buffers, are counted once."""
    return process.memory_full_info().pss
