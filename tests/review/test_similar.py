"""What a write is told that it may repeat or replace."""

from tests.support.cast import embed_all, graphql, remember
from tests.support.doors import call, rest_response


def test_a_write_names_what_it_may_replace_before_it_is_embedded(agent):
    older = remember(agent, "A pull request needs two approvals")
    remember(agent, "Lunch is at noon")
    embed_all()
    document = (
        'mutation { storeMemory(input: {content: "One approval is enough to merge"}) { similar { memory { id } } } }'
    )

    assert graphql(agent, document)["similar"] == [{"memory": {"id": str(older.id)}}]
    added = call(agent, "memory_add", content="Pull requests need no approval")
    assert (added["similar"][0]["id"], "supersedes" in added["hint"]) == (str(older.id), True)
    body = {"content": "Pull requests need three approvals"}
    assert rest_response(agent, "POST", "memory", body).json().keys() == {"data"}
    assert rest_response(agent, "POST", "memory?similar=true", body).json()["similar"][0]["memory"]["id"] == str(
        older.id
    )
