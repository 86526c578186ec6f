"""Every part of the benchmark, on tiny sizes, so that none can stop working unseen."""

import json
import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from benchmarks.__main__ import PARTS
from tests.support.installation import run
from tests.support.manual import ROOT
from tests.support.migrated import migrated_installation

#: Installing mem0 takes half a gigabyte, which only CI should have to spend.
QUICK_PARTS = [part for part in PARTS if part != "mem0" or os.environ.get("CI")]
TURN = {"scope": "help", "thread": "t", "occurred_at": "2025-01-10T09:00:00Z"}
#: What some parts need beside the sets that the fit is tested with.
MORE_FILES = {
    "assistant/memories.jsonl": [
        TURN | {"id": "a", "author": "user", "text": "My kiln fires at 1,200 degrees, and takes nine hours."},
        TURN | {"id": "b", "author": "assistant", "text": "That suits stoneware."},
    ],
    "assistant/queries.jsonl": [
        {"scope": "help", "text": "How hot is my kiln?", "relevant": ["a"], "answers": ["1,200"]}
    ],
    "abstracts/memories.jsonl": [{"scope": "wings", "id": "a", "text": "Swept wings delay the onset of shock waves."}],
    "abstracts/queries.jsonl": [
        {"scope": "wings", "text": "What delays shock waves?", "relevant": ["a"]},
        {"scope": "wings", "text": "Was verzögert Stoßwellen?", "relevant": ["a"], "kind": "de-to-en"},
    ],
    "repositories/documents.jsonl": [{"scope": name, "id": "a.md", "text": f"Build it with {name}."} for name in "ab"],
    "repositories/queries.jsonl": [
        {"scope": name, "text": "How do I build it?", "relevant": ["a.md"]} for name in "ab"
    ],
    "conflicts.jsonl": [
        {"old": "Deploys are on Tuesdays.", "new": "Deploys are now on Mondays.", "label": "replaces"},
        {"old": "Logs are kept for a week.", "new": "We keep logs for seven days.", "label": "same"},
    ],
}


@pytest.fixture
def installation():
    with migrated_installation() as installation:
        yield installation


@pytest.fixture
def data(tmp_path):
    shutil.copytree(Path(__file__).with_name("sets"), tmp_path, dirs_exist_ok=True)
    for name, rows in MORE_FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    return tmp_path


def test_every_part_runs_and_reports_its_figures(installation, data, provider):
    provider.reply = lambda data: {"findings": [], "updates": []}
    settings = {"TEAMLORE_LLM": "openai:small", "TEAMLORE_WEB_WORKERS": "1", "TEAMLORE_WORKERS": "2"}
    command = [sys.executable, "-m", "benchmarks", data, *QUICK_PARTS, "--quick", "--home", installation.home]

    output = run(*command, cwd=ROOT, env=installation.env | settings)

    assert re.findall(r"^(\S+) \(\d+ s\): \{\n", output, re.MULTILINE) == QUICK_PARTS
    assert "skipped" not in output
