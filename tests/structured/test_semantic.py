import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.core.actor import Role
from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.core.paging import Paging
from apps.semantic import trees
from apps.semantic.paths import MISSING, value_at, with_value
from apps.teams.agents import AgentSettings, configure_agent
from tests.support.cast import at_once, cast_member, found, graphql, listed

AGENT = "agent_456"
SYSTEMS = ["aws-production", "customer-database", "billing-system", "api-keys-vault"]
TREE = {
    "domain_knowledge": {"high_risk_systems": SYSTEMS, "approval_thresholds": {"data_export": 60}},
    "rules": {"never_delete": ["audit_logs", "compliance_records"]},
    "compliance_rules": {"data_retention_years": 7, "pii_handling": "encrypt_at_rest", "audit_log_immutable": True},
    "department_heads": {"engineering": "cto@company.com", "hr": "chro@company.com"},
    "offboarding_process": {"standard_duration_days": 14, "immediate_revoke": ["production", "admin"]},
}
THRESHOLDS = {"low": 25, "medium": 50, "high": 75, "critical": 90}


def write(actor, key, value, **fields):
    return trees.write_value(actor, trees.SemanticValue(agent_id=AGENT, key=key, value=value, **fields))


def read(actor, key=None):
    return trees.read_value(actor, trees.Subtree(agent_id=AGENT, key=key))


@pytest.fixture
def tree(curator):
    for key, value in TREE.items():
        write(curator, key, value)


def test_reading_gives_the_tree_a_subtree_or_a_leaf(tree, reader):
    assert read(reader) == TREE
    assert read(reader, "rules") == TREE["rules"]
    assert read(reader, "domain_knowledge.approval_thresholds.data_export") == 60
    assert read(reader, "rules.missing") is read(reader, "rules.never_delete.0") is None
    assert listed(reader) == found(reader, "aws-production") == []


def test_a_bare_key_finds_the_one_nested_key_or_lists_the_candidates(tree, curator):
    assert read(curator, "high_risk_systems") == SYSTEMS

    write(curator, "archive.high_risk_systems", [])

    with pytest.raises(Invalid, match=r"archive.high_risk_systems, domain_knowledge.high_risk_systems"):
        read(curator, "high_risk_systems")


def test_a_write_leaves_its_siblings_alone(tree, curator):
    policy = {"effective_date": "2026-01-01", "description": "All departures require security review"}

    write(curator, "domain_knowledge.new_policy", policy)

    assert read(curator, "domain_knowledge") == TREE["domain_knowledge"] | {"new_policy": policy}


@pytest.mark.parametrize(
    ("declared", "argument", "variables"),
    [
        ("", '{key: "domain_knowledge.risk_thresholds", value: {low: 25, medium: 50, high: 75, critical: 90}}', {}),
        (
            ", $input: SemanticMemoryInput!",
            "$input",
            {"input": {"key": "domain_knowledge.risk_thresholds", "value": THRESHOLDS}},
        ),
    ],
)
def test_the_mutation_works_inline_and_with_a_variable(curator, declared, argument, variables):
    document = f"""mutation UpdateSemanticMemory($agentId: ID!{declared}) {{
        updateSemanticMemory(agentId: $agentId, input: {argument}) {{ success updatedAt }}
    }}"""

    assert graphql(curator, document, agentId=AGENT, **variables)["success"]
    assert graphql(curator, f'{{ semanticMemory(agentId: "{AGENT}", key: "risk_thresholds") }}') == THRESHOLDS


def test_null_is_a_value(curator):
    graphql(
        curator,
        f'mutation {{ updateSemanticMemory(agentId: "{AGENT}", input: {{key: "a", value: null}}) {{ success }} }}',
    )

    assert read(curator) == {"a": None}


@pytest.mark.parametrize("key", ["rules.never_delete.first", "compliance_rules.pii_handling.a.b", "a..b", ".a", " "])
def test_writing_beneath_a_non_object_or_to_a_broken_path_is_invalid(tree, curator, key):
    with pytest.raises(Invalid, match="key"):
        write(curator, key, 1)

    assert read(curator) == TREE


def test_only_curators_write_and_a_bound_token_reads_only_its_own(tree, agent):
    with pytest.raises(Forbidden):
        write(agent, "rules", {})
    with pytest.raises(Forbidden):
        read(cast_member("acme", Role.AGENT, agent_id="another"))

    assert read(cast_member("acme", Role.AGENT, agent_id=AGENT, tags=["brand-a"])) == TREE


def test_a_limited_token_reaches_the_agents_that_keep_to_its_tags(tree, admin, brand_a, brand_b):
    configure_agent(admin, AgentSettings(agent_id=AGENT, allowed_tags=["brand-a"]))

    assert (read(brand_a), read(brand_b)) == (TREE, None)


def test_only_a_change_that_touches_the_key_is_a_conflict(curator):
    seen = write(curator, "a.b", 1).revision
    write(curator, "a.bc", 2)
    write(curator, "a.b", 3, expected_revision=seen)

    for key in ("a.b", "a"):
        with pytest.raises(Conflict):
            write(curator, key, 4, expected_revision=seen)


def test_history_names_the_author_and_a_revert_is_a_new_change(curator, admin):
    write(curator, "a", {"b": 1, "c": 1})
    write(admin, "a.b", 2)
    write(admin, "a.c", 2)
    trees.delete_key(curator, trees.SeenKey(agent_id=AGENT, key="a.b"))
    assert read(curator) == {"a": {"c": 2}}

    trees.revert(curator, trees.Reversion(agent_id=AGENT, key="a.b", revision=1))

    history = trees.read_history(curator, trees.Subtree(agent_id=AGENT, key="a.b"), Paging()).rows
    assert read(curator) == {"a": {"b": 1, "c": 2}}
    assert [(each.revision, each.author) for each in history] == [
        (5, curator.name),
        (4, curator.name),
        (2, admin.name),
        (1, curator.name),
    ]
    trees.revert(curator, trees.Reversion(agent_id=AGENT, revision=2))
    assert read(curator) == {"a": {"b": 2, "c": 1}}


def test_deleting_a_missing_key_is_not_found(tree, curator):
    with pytest.raises(NotFound):
        trees.delete_key(curator, trees.SeenKey(agent_id=AGENT, key="high_risk_systems"))


@pytest.mark.django_db(transaction=True)
def test_parallel_writes_to_siblings_all_survive(curator):
    at_once(20, lambda number: write(curator, f"limits.key_{number}", number))

    assert read(curator, "limits") == {f"key_{number}": number for number in range(20)}


@given(st.dictionaries(st.lists(st.sampled_from("abc"), min_size=3, max_size=3).map(".".join), st.integers()))
def test_each_path_holds_what_was_last_put_there(leaves):
    root = {}
    for key, value in leaves.items():
        root = with_value(root, key, value)

    for key in leaves:
        without = with_value(root, key, MISSING)
        assert {each: value_at(without, each) for each in leaves} == leaves | {key: MISSING}
