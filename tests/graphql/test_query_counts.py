"""A list takes as many queries for six rows as for two, whatever is nested in it."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.context.inputs import ContextRequest
from apps.context.recalling import build_context
from tests.support.cast import edit, graphql, remember
from tests.support.documents import ingest
from tests.support.doors import call, rest
from tests.support.graph import state
from tests.support.runs import report

HISTORY = "indexState revisions(first: 1) { totalCount edges { node { content tags } } }"
MEMORY = f"{HISTORY} supersedes {{ {HISTORY} }}"
CHUNKS = f"chunks {{ totalCount edges {{ node {{ {HISTORY} }} }} }}"
LISTS = {
    "memories": f"{{ memories {{ edges {{ node {{ {MEMORY} }} }} }} }}",
    "hits": f'{{ searchMemories(query: "note") {{ memory {{ {MEMORY} }} }} }}',
    "context": f'{{ memoryContext(input: {{task: "note"}}) {{ memories {{ {MEMORY} }} }} }}',
    "runs": f"{{ runs {{ edges {{ node {{ lesson {{ {MEMORY} }} }} }} }} }}",
    "receipts": f'{{ receipts(runId: "told") {{ edges {{ node {{ content memory {{ {MEMORY} }} }} }} }} }}',
    "documents": f"{{ documents {{ edges {{ node {{ state {CHUNKS} }} }} }} }}",
    "facts": f'{{ searchFacts(query: "Ann") {{ fact {{ sourceEntity {{ name }} memory {{ {HISTORY} }} }} }} }}',
}
CALLS = {name: lambda actor, document=document: graphql(actor, document) for name, document in LISTS.items()} | {
    "REST": lambda actor: rest(actor, "GET", "memory"),
    "MCP": lambda actor: call(actor, "memory_list_recent"),
}


def fill(actor, numbers):
    for number in numbers:
        newer = remember(actor, f"Draft {number}", supersedes=remember(actor, f"Old {number}").id)
        edit(actor, newer, content=f"Note {number}")
        ingest(actor, f"{number}.md", "# One\nFirst\n# Two\nSecond")
        state(actor, "Ann", "knows", f"Friend {number}")
        report(actor, f"run {number}", "failed")
    build_context(actor, ContextRequest(task="note", run_id="told"))


def count_queries(actor):
    counts = {}
    for name, ask in CALLS.items():
        with CaptureQueriesContext(connection) as queries:
            ask(actor)
        counts[name] = len(queries)
    return counts


@pytest.mark.parametrize("reader", ["curator", "brand_a"])
def test_nested_fields_are_loaded_for_a_whole_list_at_once(request, reader, brand_a):
    actor = request.getfixturevalue(reader)
    fill(brand_a, range(2))
    of_two = count_queries(actor)

    fill(brand_a, range(2, 6))

    assert count_queries(actor) == of_two


def test_each_row_of_a_list_gets_its_own_page(agent):
    remember(agent, "Untouched")
    edit(agent, remember(agent, "First"), content="Second")

    page = graphql(agent, f"{{ memories {{ edges {{ node {{ {HISTORY} }} }} }} }}")

    histories = [edge["node"]["revisions"] for edge in page["edges"]]
    assert [(each["totalCount"], each["edges"][0]["node"]["content"]) for each in histories] == [
        (2, "Second"),
        (1, "Untouched"),
    ]
