"""To another team or another tag scope, a team's data might as well not exist."""

import json
import re
from string import Template

import pytest
from django.apps import apps
from django.db import transaction
from graphql import get_named_type, is_leaf_type

from apps.core.actor import Role
from apps.core.database import fetch
from apps.graphql_api.schema import schema
from tests.isolation.operations import ACROSS_SCOPES, AIMED, AIMLESS
from tests.isolation.world import MARKER, build_world
from tests.support.cast import cast_member, embed_all, post_graphql, remember

ROOTS = {"query": schema._schema.query_type, "mutation": schema._schema.mutation_type}
#: What differs between any two runs, and scores, which rest on the whole team's word frequencies.
INCIDENTAL = re.compile(r'[0-9a-f-]{36}|\d{4}-\d\d-\d\dT[^"]+|"(end)?[cC]ursor": "[^"]+"|-?\d+\.\d+(e-\d+)?')


def every_field(graphql_type, depth=4):
    named = get_named_type(graphql_type)
    if is_leaf_type(named):
        return ""
    fields = {name: field for name, field in named.fields.items() if depth or is_leaf_type(get_named_type(field.type))}
    return "{ __typename " + " ".join(name + every_field(field.type, depth - 1) for name, field in fields.items()) + "}"


def document_for(operation, world):
    [(kind, root)] = [(kind, root) for kind, root in ROOTS.items() if operation in root.fields]
    arguments = Template(AIMED[operation]).substitute(world)
    return f"{kind} {{ {operation}{arguments and f'({arguments})'} {every_field(root.fields[operation].type)} }}"


def all_rows():
    tables = [model._meta.db_table for model in apps.get_models()]
    return {(table, row) for table in tables for (row,) in fetch(f"SELECT row::text FROM {table} row")}


def attempt(actor, document):
    """The reply and the rows afterwards. The database is then as it was."""
    with transaction.atomic():
        reply, rows = json.dumps(post_graphql(actor, document)), all_rows()
        transaction.set_rollback(True)
    return INCIDENTAL.sub("", reply), rows


def test_every_operation_is_in_the_suite():
    assert {name for root in ROOTS.values() for name in root.fields} == {*AIMED, *AIMLESS}


@pytest.mark.parametrize("operation", AIMED)
def test_an_intruder_gets_nothing_and_changes_nothing(operation, admin, outsider):
    intruders = [outsider, cast_member("acme", Role.ADMIN, tags=["brand-a"])]
    for intruder in intruders:
        remember(intruder, "Our own launch plan", kind="message", thread="chat")
    embed_all()

    with transaction.atomic():
        without_world = all_rows()
        document = document_for(operation, build_world(admin))
        rows_of_world = all_rows() - without_world
        attempts = [attempt(intruder, document) for intruder in intruders]
        owners_reply, owners_rows = attempt(admin, document)
        transaction.set_rollback(True)

    for intruder, (reply, rows) in zip(intruders, attempts, strict=True):
        assert MARKER not in reply
        if intruder is outsider or operation not in ACROSS_SCOPES:
            assert reply == attempt(intruder, document)[0]
        # Scopes share an entity's row, which gains the names that any of them uses.
        is_shared = intruder is not outsider and operation == "addFact"
        assert {table for table, _ in rows_of_world - rows} <= ({"graph_entity"} if is_shared else set())
    # The aim is true: for the owner, the same request does reach the world.
    assert '"errors"' not in owners_reply
    assert owners_reply != attempt(admin, document)[0] or not rows_of_world <= owners_rows
