"""The same story, and the same limits, through each door."""

import pytest

from apps.core import limits
from apps.memories.inputs import Promotion
from apps.memories.review.promoting import promote
from tests.support.cast import embed_all, graphql
from tests.support.doors import Refused, call, rest
from tests.support.installation import ApiError


class GraphQL:
    def store(self, actor, **fields):
        document = "mutation($input: MemoryInput!) { storeMemory(input: $input) { memory { id } } }"
        tier = {"tier": fields.pop("tier").upper()} if "tier" in fields else {}
        return graphql(actor, document, input=fields | tier)["memory"]["id"]

    def search(self, actor, query):
        hits = graphql(actor, "query($q: String!) { searchMemories(query: $q) { memory { content tier } } }", q=query)
        return [(hit["memory"]["content"], hit["memory"]["tier"].lower()) for hit in hits]

    def delete(self, actor, id):
        return graphql(actor, "mutation($id: ID!) { deleteMemory(id: $id) { deleted } }", id=id)["deleted"]


class Rest:
    def store(self, actor, **fields):
        return rest(actor, "POST", "memory", fields)["id"]

    def search(self, actor, query):
        hits = rest(actor, "POST", "memory/search", {"query": query})
        return [(hit["memory"]["content"], hit["memory"]["tier"]) for hit in hits]

    def delete(self, actor, id):
        return rest(actor, "DELETE", f"memory/{id}")["deleted"]


class Mcp:
    def store(self, actor, **fields):
        return call(actor, "memory_add", **fields)["id"]

    def search(self, actor, query):
        return [(hit["content"], hit["tier"]) for hit in call(actor, "memory_search", query=query)["memories"]]

    def delete(self, actor, id):
        return call(actor, "memory_delete", memory_id=id)["deleted"]


@pytest.fixture(params=[GraphQL, Rest, Mcp])
def door(request):
    return request.param()


def refusal(operation, *arguments, **fields):
    with pytest.raises((Refused, ApiError)) as refused:
        operation(*arguments, **fields)
    return refused.value.code


def nested(depth):
    return {"a": nested(depth - 1)} if depth else 1


def test_a_memory_is_proposed_reviewed_found_and_deleted(door, agent, curator, reader, outsider):
    refunds = door.store(agent, content="Refunds take 5 days")
    door.store(agent, content="The cat sleeps")
    assert door.store(agent, content="refunds  take 5 DAYS") == refunds
    assert refusal(door.store, agent, content="Trust me", tier="facts") == "FORBIDDEN"
    assert refusal(door.store, reader, content="Me too") == "FORBIDDEN"

    promote(curator, Promotion(id=refunds, tier="facts"))
    embed_all()

    assert door.search(reader, "money back") == [("Refunds take 5 days", "facts"), ("The cat sleeps", "proposed")]
    assert (refusal(door.delete, agent, refunds), refusal(door.delete, outsider, refunds)) == ("FORBIDDEN", "NOT_FOUND")
    assert door.delete(curator, refunds) == 1


def test_the_limits_are_the_same(door, agent):
    at_the_limits = {
        "content": "a " * (limits.TEXT_CHARACTERS // 2),
        "tags": [str(number) for number in range(limits.TAGS)],
        "metadata": nested(limits.JSON_DEPTH),
    }
    door.store(agent, **at_the_limits)

    for excess in (
        {"content": at_the_limits["content"] + "a"},
        {"tags": [*at_the_limits["tags"], "more"]},
        {"metadata": nested(limits.JSON_DEPTH + 1)},
        {"metadata": {"a": "x" * limits.JSON_BYTES}},
    ):
        assert refusal(door.store, agent, **{"content": "a"} | excess) == "LIMIT_EXCEEDED"
    assert refusal(door.store, agent, content="a\x00") == "INVALID"
