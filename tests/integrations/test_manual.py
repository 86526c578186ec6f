import subprocess
import sys

import pytest

from tests.support.manual import examples, promised_output


@pytest.mark.parametrize(("page", "number"), [("langgraph.md", 0), ("openai-agents.md", 0), ("python-client.md", 1)])
def test_a_pages_example_prints_what_it_says(environment, page, number):
    example = examples(page, "python")[number]

    done = subprocess.run([sys.executable, "-c", example], env=environment, capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout == promised_output(example) != ""
