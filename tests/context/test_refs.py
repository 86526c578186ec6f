"""An entry's short ref, and proposals to supersede what was told."""

from uuid import UUID

import pytest

from apps.core.errors import NotFound
from apps.memories.inputs import Pinning, Promotion, Rejection
from apps.memories.models import Memory, Tier
from apps.memories.review.flagging import NewFlag, flag_memory
from apps.memories.review.promoting import pin, promote, reject
from tests.support.cast import edit_by_id, graphql, listed, remember, reread, store
from tests.support.context import contents, context, elements
from tests.support.doors import call, rest, rest_response
from tests.support.graph import state

RULE, UNLIKE_IT = "Refunds take five days", "Finance says it is a fortnight these days"


@pytest.fixture
def rule(curator):
    return remember(curator, RULE, tier=Tier.FACTS)


def test_a_ref_from_the_block_is_taken_at_every_door(agent, rule):
    [ref] = [entry.get("ref") for entry in elements(agent)]

    assert graphql(agent, "query($id: ID!) { memory(id: $id) { content } }", id=ref) == {"content": RULE}
    assert rest(agent, "GET", f"memory/{ref}")["id"] == str(rule.id)
    assert call(agent, "memory_flag", memory_id=ref, flag="outdated")["id"] == str(rule.id)
    assert listed(agent, ids=[ref.upper()]) == [RULE]


def test_a_ref_serves_for_changes_receipts_and_facts(agent):
    note, fact = remember(agent, RULE), state(agent, "Ann", "knows", "Bob").memory
    context(agent, run_id="run")

    assert edit_by_id(agent, note.ref, content="Refunds take six days").pk == note.pk
    assert graphql(agent, f'{{ receipts(memoryId: "{note.ref}") {{ totalCount }} }}') == {"totalCount": 1}
    assert graphql(agent, f'mutation {{ endFact(id: "{fact.ref}") {{ id }} }}') == {"id": str(fact.pk)}
    assert remember(agent, "Refunds take a week", supersedes=note.ref).supersedes_id == note.pk
    assert reread(agent, note).status == "superseded"


def test_an_unknown_ref_is_not_found_and_nor_is_one_out_of_scope(outsider, for_ann, for_bob, rule):
    private = remember(for_ann, "Ann pays by card")

    for actor, ref in [(for_ann, "0badc0de"), (outsider, rule.ref), (for_bob, private.ref)]:
        with pytest.raises(NotFound, match="No memory"):
            remember(actor, "Something else", supersedes=ref)


def test_a_ref_that_two_memories_share_is_not_guessed(agent, outsider, rule):
    def twin_in(team_id, first_digit):
        fields = Memory.objects.filter(pk=rule.pk).values().get()
        own = {"id": UUID(f"{first_digit}{rule.pk.hex[1:]}"), "team_id": team_id, "fingerprint": None}
        Memory.objects.create(**fields | own)

    twin_in(outsider.team_id, "e")
    assert flag_memory(agent, NewFlag(id=rule.ref, flag="wrong")).pk == rule.pk

    twin_in(agent.team_id, "f")
    with pytest.raises(NotFound, match="Several memories"):
        flag_memory(agent, NewFlag(id=rule.ref, flag="wrong"))


@pytest.mark.parametrize("compact", [False, True])
def test_a_waiting_proposal_is_told_with_what_it_would_replace(agent, teammate, rule, compact):
    remember(agent, UNLIKE_IT, supersedes=rule.id)

    older, proposal = elements(teammate, compact=compact)

    assert (older.text, older.get("proposal")) == (RULE, None)
    assert (proposal.text, proposal.get("proposal")) == (UNLIKE_IT, "to replace the above; waits for a curator")


def test_a_waiting_proposal_is_never_told_without_the_memory_that_still_holds(agent, rule):
    remember(agent, UNLIKE_IT, supersedes=rule.id)

    assert contents(agent, "What does finance say?") == [RULE, UNLIKE_IT]


def test_a_proposal_to_replace_a_pin_stands_outside_the_pins_and_names_it(agent, curator, rule):
    pin(curator, Pinning(id=rule.id))
    remember(agent, UNLIKE_IT, supersedes=rule.id)

    pinned, _, rest_of_block = context(agent, "thanks").text.partition("</pinned>")

    assert UNLIKE_IT not in pinned
    assert UNLIKE_IT in rest_of_block


def test_a_proposal_comes_only_while_it_waits_and_only_where_it_may_be_read(agent, curator, brand_a):
    rule = remember(brand_a, RULE, tier=Tier.FACTS)
    proposal = remember(agent, UNLIKE_IT, supersedes=rule.id, tags=["brand-b"])

    assert contents(brand_a) == [RULE]
    assert contents(agent, tags=["brand-a"]) == [RULE]
    assert contents(agent, curated_only=True) == [RULE]
    reject(curator, Rejection(id=proposal.id))
    assert contents(agent) == [RULE]
    promote(curator, Promotion(id=proposal.id, tier=Tier.FACTS))
    assert "proposal=" not in context(agent, "What does finance say?").text


def test_the_writes_reply_says_that_it_waits(agent, rule):
    own = remember(agent, "Invoices go out on Mondays")
    mutation = "mutation($input: MemoryInput!) { storeMemory(input: $input) { warning } }"

    replies = [
        graphql(agent, mutation, input={"content": "One", "supersedes": rule.ref}),
        rest_response(agent, "POST", "memory", {"content": "Two", "supersedes": rule.ref}).json(),
        call(agent, "memory_add", content="Three", supersedes=rule.ref),
    ]

    assert ["waits for a curator" in reply["warning"] for reply in replies] == [True] * 3
    assert store(agent, "Invoices go out on Fridays", supersedes=own.id).warning == ""


def test_the_reply_does_not_promise_a_review_that_nobody_will_get(agent, teammate, rule):
    remember(teammate, UNLIKE_IT)

    assert "Flag that one" in store(agent, UNLIKE_IT, supersedes=rule.id).warning
