"""The isolation suite, through GraphQL."""

from string import Template

import pytest
from graphql import get_named_type, is_leaf_type

from apps.graphql_api.schema import schema
from tests.isolation.operations import ACROSS_SCOPES, AIMED, AIMLESS
from tests.support.cast import post_graphql

pytestmark = pytest.mark.django_db

ROOTS = {"query": schema._schema.query_type, "mutation": schema._schema.mutation_type}


def every_field(graphql_type, fragments, depth=4):
    """A selection, whose fragments are added to those given. They keep a document short enough to be cached."""
    named = get_named_type(graphql_type)
    if is_leaf_type(named):
        return ""
    fragment = f"{named.name}{depth}"
    if fragment not in fragments:
        types = {name: get_named_type(field.type) for name, field in named.fields.items()}
        fields = [
            name + every_field(each, fragments, depth - 1)
            for name, each in types.items()
            if depth or is_leaf_type(each)
        ]
        fragments[fragment] = f"fragment {fragment} on {named.name} {{ __typename {' '.join(fields)} }}"
    return f"{{ ...{fragment} }}"


def document_for(aim, world):
    operation = aim.split()[0]
    [(kind, root)] = [(kind, root) for kind, root in ROOTS.items() if operation in root.fields]
    arguments = Template(AIMED[aim]).substitute(world)
    fragments = {}
    selection = every_field(root.fields[operation].type, fragments)
    return " ".join([f"{kind} {{ {operation}{arguments and f'({arguments})'} {selection} }}", *fragments.values()])


def test_every_operation_is_in_the_suite():
    assert {name for root in ROOTS.values() for name in root.fields} == {aim.split()[0] for aim in AIMED} | AIMLESS


@pytest.fixture(scope="module")
def trials(run_trials):
    return run_trials(lambda operation, actor, world: post_graphql(actor, document_for(operation, world)), AIMED)


@pytest.mark.parametrize("operation", AIMED)
def test_an_intruder_gets_nothing_and_changes_nothing(operation, trials):
    trials.check(operation, crosses_scopes=operation in ACROSS_SCOPES, shares_entities=operation == "addFact")
