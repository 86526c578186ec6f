"""The examples in the docs, so that tests run the very text that people copy."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def promised_output(example):
    """What the comments after its prints say."""
    return "".join(f"{line}\n" for line in re.findall(r"(?:print|console\.log)\(.*(?:#|//) (.*)", example))
