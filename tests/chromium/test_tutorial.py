"""The tutorial, step by step on a new installation. The `served` fixture stands for its `make run`."""

import re
import sys

import pytest
from playwright.sync_api import expect

from tests.chromium.browsing import log_in, notices, press
from tests.support.installation import Api, Installation, run
from tests.support.manual import ROOT

STEP = re.compile(r"```(sh|xml)\n(.*?)```|<kbd>(.)</kbd>|<http://127.0.0.1:8000(/.*?)>", re.DOTALL)
NOTICES = {"2": "Promoted", "s": "Promoted", "u": "Undone", "r": "Rejected"}


@pytest.fixture(scope="module")
def served():
    with Installation(TEAMLORE_WEB_WORKERS="1", TEAMLORE_WORKERS="1") as installation:
        yield installation.start()


def test_the_tutorial_goes_as_it_says(served, visitor, tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "exports").touch()
    page, output, checked = visitor("/"), "", 0
    log_in(page, "admin", re.search(r"Login +admin / (\S+)", served.output)[1])

    for language, text, key, address in STEP.findall((ROOT / "docs/tutorial.md").read_text()):
        if language == "sh":
            script = f"source exports\n{text}\nexport -p > exports"
            output = run("bash", "-ec", script, cwd=tmp_path, env=served.env)
            Api(served.port, served.first_token).wait_until_indexed()  # As it is by the time a person has read on.
        elif language == "xml":
            assert re.findall("<memory .*\n", re.sub('(date|ref)="[^"]*"', r'\1="..."', output)) == [text]
            checked += 1
        elif key:
            press(page, key)
            expect(notices(page)).to_contain_text(NOTICES[key])
        else:
            page.goto(address)

    assert checked == 4
