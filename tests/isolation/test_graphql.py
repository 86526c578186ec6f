"""The isolation suite, through GraphQL."""

from string import Template

import pytest
from graphql import get_named_type, is_leaf_type

from apps.graphql_api.schema import schema
from tests.isolation.operations import ACROSS_SCOPES, AIMED, AIMLESS
from tests.support.cast import post_graphql

pytestmark = pytest.mark.django_db

ROOTS = {"query": schema._schema.query_type, "mutation": schema._schema.mutation_type}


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


def test_every_operation_is_in_the_suite():
    assert {name for root in ROOTS.values() for name in root.fields} == {*AIMED, *AIMLESS}


@pytest.fixture(scope="module")
def trials(run_trials):
    return run_trials(lambda operation, actor, world: post_graphql(actor, document_for(operation, world)), AIMED)


@pytest.mark.parametrize("operation", AIMED)
def test_an_intruder_gets_nothing_and_changes_nothing(operation, trials):
    trials.check(operation, crosses_scopes=operation in ACROSS_SCOPES, shares_entities=operation == "addFact")
