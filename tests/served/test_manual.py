"""Every shell, Python and GraphQL example in the manual, in the order of its page.

Commands that install or start something stand in `console` blocks, and are not run.
"""

import json
import os
import re
import sys
import textwrap
from pathlib import Path

import pytest

from project.installation.home import cache_folder
from tests.support.files import pdf_of
from tests.support.installation import Api, run
from tests.support.manual import ROOT, promised_output
from tests.support.migrated import migrated_installation

BLOCK = re.compile(r"^ *```(sh|python|graphql)\n(.*?)^ *```(?=\n\n```json\n(.*?)```|)", re.MULTILINE | re.DOTALL)
#: These have tests of their own, which also take the steps between the examples.
RUN_ELSEWHERE = {"tutorial.md", "coding-agents.md"}
PAGES = [page for page in sorted(ROOT.glob("docs/*.md")) if BLOCK.search(page.read_text())]
#: What the examples take for the reader's own files.
FILES = {
    "docs/building.md": b"# Building\nRun make.",
    "handbook/leave.md": b"# Leave\nAsk two weeks ahead.",
    "prices.csv": b"item,price\ntent,299\n",
    "terms.pdf": pdf_of("Returns are free for thirty days."),
    "mem0.json": json.dumps({"results": [{"id": "1", "memory": "Likes tea", "user_id": "ann"}]}).encode(),
}


@pytest.fixture(scope="module")
def installation():
    """Of its own, since the examples restore backups and name the team `default`."""
    with migrated_installation(TEAMLORE_WORKERS="1", TEAMLORE_WEB_WORKERS="1") as installation:
        yield installation.start().keep_command_loaded()


@pytest.fixture
def folder(tmp_path):
    for name, data in FILES.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    return tmp_path


@pytest.mark.parametrize("page", [page for page in PAGES if page.name not in RUN_ELSEWHERE], ids=lambda page: page.name)
def test_a_pages_examples_run_and_print_what_they_say(installation, provider, folder, page):
    token = installation.api(page.stem, "admin").token
    environment = installation.env | {
        **dict.fromkeys(["URL", "TEAMLORE_URL"], installation.url),
        **dict.fromkeys(["TOKEN", "TEAMLORE_TOKEN"], token),
        **dict.fromkeys(["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "CLAUDE_CONFIG_DIR"], str(folder)),
        "HF_HOME": os.environ.get("HF_HOME", str(Path.home() / ".cache/huggingface")),
        "TEAMLORE_CACHE": str(cache_folder()),
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    (folder / "exports").touch()

    def in_shell(script):
        return run("bash", "-ec", f"source exports\n{script}\nexport -p > exports", cwd=folder, env=environment)

    for language, block, variables in BLOCK.findall(page.read_text()):
        example = textwrap.dedent(block).replace("http://127.0.0.1:8000", installation.url).replace("tl_...", token)
        if language == "graphql":
            Api(installation.port, token)(example, **json.loads(variables or "{}"))
        elif language == "sh":
            assert not re.search(r'"errors?": ?[\[{]', in_shell(example)), example  # curl succeeds on any answer.
        else:
            (folder / "example.py").write_text(example)
            output = in_shell("python example.py")
            assert output == (promised_output(example) or output), example
