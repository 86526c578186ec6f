import dataclasses
import re
from pathlib import Path

import pytest
import teamlore
from teamlore.results import snake

from apps.graphql_api.schema import schema
from apps.mcp_api import results
from apps.memories.fields import FIELDS, Trait, fields_that_are
from apps.memories.inputs import MemoryEdit, SeenMemory
from apps.memories.models import Memory
from apps.rest_api import memories as rest
from apps.transfer import records

PUBLIC = {"end_user_id" if name == "end_user" else name for name in fields_that_are(Trait.PUBLIC)}
MCP_NAMES = {"date": "occurred_at", "reviewed": "is_reviewed", "flagged": "flagged_as", "pinned": "is_pinned"}


def in_graphql(type_name):
    return {snake(name) for name in schema._schema.type_map[type_name].fields}


def in_python(result):
    return {field.name for field in dataclasses.fields(result)}


def in_typescript():
    source = (Path(__file__).parents[2] / "clients/typescript/src/results.ts").read_text()
    listed = source.partition("const memoryFields = [")[2].partition("\n];")[0]
    return {snake(name) for name in re.findall(r'"(\w+)"', listed)}


def test_every_column_is_declared():
    columns = {field.attname for field in Memory._meta.fields} - {"team_id"}

    assert columns <= FIELDS.keys()
    assert FIELDS.keys() - columns <= set(fields_that_are(Trait.DERIVED))


def test_graphql_gives_the_public_fields_and_no_internal_one():
    assert in_graphql("Memory") & (FIELDS.keys() | PUBLIC) == PUBLIC


@pytest.mark.parametrize(
    "given",
    [set(rest.Memory.model_fields), in_python(teamlore.Memory), in_typescript()],
    ids=["rest", "python", "typescript"],
)
def test_rest_and_the_clients_give_the_public_fields(given):
    assert given == PUBLIC


def test_mcp_tells_its_fields(agent, monkeypatch):
    monkeypatch.setattr(results, "compact", dict)
    memory = Memory(proposed_by="agent:a", written_by="agent:b", confidence=1)

    told = results.of_memory(agent, memory).keys() | results.of_key(agent, memory).keys()

    assert {MCP_NAMES.get(name, snake(name)) for name in told} - {"category", "scope"} == set(
        fields_that_are(Trait.TOLD)
    )


@pytest.mark.parametrize(
    "settable",
    [set(MemoryEdit.model_fields), set(rest.Changes.model_fields), in_graphql("MemoryPatch")],
    ids=["core", "rest", "graphql"],
)
def test_an_edit_sets_the_editable_fields(settable):
    assert settable - {*SeenMemory.model_fields, "run_id"} == set(fields_that_are(Trait.EDITABLE))


def test_the_export_has_all_that_cannot_be_worked_out():
    stored = FIELDS.keys() - set(fields_that_are(Trait.DERIVED))

    assert records.Memory.model_fields.keys() - {"revisions", "edge", "flags", "evidence"} == stored


def test_pythons_context_has_all_that_graphql_gives():
    assert in_python(teamlore.Context) == in_graphql("Context")
