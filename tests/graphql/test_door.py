import pytest
from django.db import OperationalError

from apps.memories import reading
from tests.support.cast import bearer, embed_all, graphql, post_graphql, remember, remember_all


def code_of(reply):
    return reply["errors"][0]["extensions"]["code"]


def test_a_memory_is_stored_reviewed_and_found(agent, curator):
    stored = graphql(agent, 'mutation { storeMemory(input: {content: "Refunds take 5 days"}) { memory { id } } }')
    promote = "mutation($id: ID!) { promoteMemory(id: $id, tier: FACTS, expectedRevision: 1) { revision } }"
    graphql(curator, promote, id=stored["memory"]["id"])
    embed_all()

    hits = graphql(agent, '{ searchMemories(query: "money back") { boost memory { content tier indexState } } }')

    assert hits == [
        {"boost": 0.1, "memory": {"content": "Refunds take 5 days", "tier": "FACTS", "indexState": "READY"}}
    ]


def test_a_request_without_a_token_is_a_401(client, db):
    response = client.post("/graphql", {"query": "{ viewer { name } }"}, "application/json")

    assert (response.status_code, code_of(response.json())) == (401, "UNAUTHENTICATED")


@pytest.mark.parametrize("body", [b"", b"\xff", b"[]", b'{"query": 1}', b'{"query": "{viewer{name}}", "variables": 1}'])
def test_a_malformed_body_is_a_400(client, agent, body):
    response = client.post("/graphql", body, "application/json", headers=bearer(agent))

    assert (response.status_code, code_of(response.json())) == (400, "INVALID")


@pytest.mark.parametrize(
    ("document", "code"),
    [
        ("{ memories {", "INVALID"),
        ("{ nothing }", "INVALID"),
        ("{ memories(first: 0) { totalCount } }", "INVALID"),
        ("query($n: Int!) { memories(first: $n) { totalCount } }", "INVALID"),
        ('{ memories(filter: {occurredAfter: "soon"}) { totalCount } }', "INVALID"),
        ('mutation { storeMemory(input: {content: "a\\u0000"}) { created } }', "INVALID"),
        ('mutation { deleteMemory(id: "junk") { deleted } }', "NOT_FOUND"),
        ('mutation { promoteMemory(id: "junk", tier: FACTS) { id } }', "FORBIDDEN"),
        ("{ memories(first: 501) { totalCount } }", "LIMIT_EXCEEDED"),
        ('{ searchMemories(query: "a", limit: 101) { score } }', "LIMIT_EXCEEDED"),
        ('{ memory(id: "1") ' + "{ supersedes " * 11 + "{ id }" + "}" * 12, "LIMIT_EXCEEDED"),
        ('{ memory(id: "1") ' + "{ supersedes " * 3000 + "{ id }" + "}" * 3001, "LIMIT_EXCEEDED"),
        ("{" + " ".join(f"a{n}: viewer {{ name }}" for n in range(51)) + "}", "LIMIT_EXCEEDED"),
        ("{" + " ".join(f'a{n}: searchMemories(query: "a") {{ score }}' for n in range(11)) + "}", "LIMIT_EXCEEDED"),
        ("{ viewer {" + " name" * 60_000 + "} }", "LIMIT_EXCEEDED"),
    ],
    ids=lambda value: value[:40],
)
def test_every_error_has_its_code(agent, document, code):
    assert code_of(post_graphql(agent, document)) == code


def test_an_error_names_the_field_as_graphql_spells_it(agent):
    document = 'mutation { storeMemories(inputs: [{content: "a"}, {content: "b", agentId: " "}]) { created } }'

    assert post_graphql(agent, document)["errors"][0]["message"] == "inputs.1.agentId: Must not be blank."


def test_a_missing_memory_is_null(agent):
    assert graphql(agent, '{ memory(id: "junk") { id } }') is None


@pytest.mark.parametrize(
    ("error", "code"), [(KeyError("secret"), "INTERNAL"), (OperationalError("secret"), "UNAVAILABLE")]
)
def test_an_unexpected_error_is_masked(agent, monkeypatch, error, code):
    def fail(*_):
        raise error

    monkeypatch.setattr(reading, "find_memory", fail)

    reply = post_graphql(agent, '{ memory(id: "1") { id } }')

    assert code_of(reply) == code
    assert "secret" not in str(reply)


def test_a_limited_token_sees_only_its_own_tags_on_a_shared_memory(curator, brand_a):
    remember(curator, "Shared", tags=["brand-a", "brand-b"])

    page = graphql(brand_a, "{ memories { edges { node { tags revisions { edges { node { tags } } } } } } }")

    assert "brand-a" in str(page)
    assert "brand-b" not in str(page)


def test_a_page_costs_the_same_queries_at_any_size(agent, django_assert_max_num_queries):
    remember_all(agent, [f"Note {number}" for number in range(50)])

    with django_assert_max_num_queries(3):
        graphql(agent, "{ memories(first: 50) { totalCount edges { node { content tags indexState indexError } } } }")


def test_only_configured_origins_may_call_from_a_browser(client, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example.com"]

    def allowed(origin):
        headers = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return client.options("/graphql", headers=headers).get("Access-Control-Allow-Origin")

    assert (allowed("https://app.example.com"), allowed("https://other.example.com")) == (
        "https://app.example.com",
        None,
    )


def test_graphiql_loads_nothing_from_elsewhere(client):
    page = client.get("/graphql").content.decode()

    assert "graphiql.min.js" in page
    assert "//" not in page
