"""Rules that docs/architecture.md states, and that no linter knows."""

import re

import pytest

from tests.support.manual import ROOT

DOORS = ["graphql_api", "rest_api", "mcp_api", "browser", "backoffice"]


def lines_with(pattern, *folders):
    files = [file for folder in folders for file in (ROOT / "apps" / folder).rglob("*.py")]
    lines = [(file.name, line) for file in files for line in file.read_text().splitlines()]
    return [(name, line) for name, line in lines if re.search(pattern, line)]


@pytest.mark.parametrize("door", DOORS)
def test_no_door_looks_at_an_actors_scope(door):
    assert lines_with(r"(actor|auth|reader)\.scope\b", door) == []


def test_only_the_memory_types_test_a_reserved_kind():
    tests = lines_with(
        r"(\.kind [!=]= |(Q|filter|exclude)\(.*\bkind(__in)?=\[?)(MESSAGE|CHUNK|RELATION|PROFILE)\b", "."
    )

    assert {name for name, _ in tests} == {"memory_types.py", "records.py"}  # A line of an export is no memory yet.
