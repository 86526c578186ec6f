"""The Python client by itself, in an environment that has nothing of the server's."""

import shutil
import sys

import pytest

from tests.support.installation import run
from tests.support.manual import ROOT


def uv(*arguments):
    run(sys.executable, "-m", "uv", *arguments)


def as_wheel(folder):
    uv("build", "--wheel", ROOT / "clients/python", "--out-dir", folder)
    return next(folder.glob("*.whl")).as_uri()


def as_git_url(folder):
    shutil.copytree(ROOT / "clients/python", folder / "clients/python")
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "Client"]):
        run("git", *arguments, cwd=folder)
    return f"git+{folder.as_uri()}#subdirectory=clients/python"


@pytest.mark.parametrize("source", [as_wheel, as_git_url])
def test_it_installs_alone_and_with_each_extra(source, tmp_path, environment):
    (folder := tmp_path / "source").mkdir()
    url = source(folder)
    clean = {name: value for name, value in environment.items() if name != "PYTHONPATH"}

    for extra, module in {"": "", "[langgraph]": ".langgraph", "[openai-agents]": ".openai_agents"}.items():
        python = tmp_path / f"venv{module}" / "bin" / "python"
        uv("venv", "--python", sys.executable, python.parents[1])
        uv("pip", "install", "--python", python, f"teamlore-client{extra} @ {url}")
        script = f"import importlib.util, teamlore{module}\n"
        script += "print(teamlore.Teamlore().stats().total, importlib.util.find_spec('django'))"

        assert run(python, "-c", script, cwd=tmp_path, env=clean) == "0 None\n"
    assert run(python, "-m", "teamlore", "context", "anything", cwd=tmp_path, env=clean) == ""
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs/a.md").write_text("Text")
    assert "1 added" in run(python.with_name("teamlore"), "sync", "docs", "--dry-run", cwd=tmp_path, env=clean)
