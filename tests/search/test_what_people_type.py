"""Codes and names, typed another way than they were stored."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.index.codes import query_codes, stored_codes
from tests.support.cast import embed_all, found, remember, remember_all, search

NOTES = {
    "3.4.1": "Invoicing now uses v3.4.1 of the VAT package.",
    "3.1.4": "Invoicing now uses v3.1.4 of the VAT package.",
    "v2.7.5": "The scanner runs firmware 2.7.5 since the spring.",
    "v2.5.7": "The scanner runs firmware v2.5.7 since the spring.",
    "1.8.0": "Chart v1.8.0 is stable.",
    "1.8.0-rc.1": "Chart v1.8.0-rc.1 was fine.",
    "1.8.0-rc.2": "Chart v1.8.0-rc.2 broke the ingress.",
    "agent v2.10": "The agent 2.10.0 dropped support for old runtimes.",
    "agent 2.1": "The agent v2.1.0 added tracing.",
    "node 18": "Node v18 is the minimum.",
    "node v20": "Node 20 is used in CI.",
    "SDK 5.6.7": "SDK 5.6.7 has a bug.",
    "SDK 5.7.6": "After a long talk we agreed to pin the SDK at v5.7.6, since later builds leak handles under load.",
    "qa7": "QA-7 is the flaky one.",
    "1.26.4": "We pin numpy-1.26.4 in the image.",
    "14200": "The roofer asked for 14,200 euros.",
    "14700": "The plumber asked for 14,700 euros.",
    "93,500": "The van cost 93500 crowns.",
    "93,800": "The truck cost 93 800 crowns.",
    "1250000": "The fund holds CHF 1'250'000.",
    "142000": "The flat costs 1,42,000 a year.",
    "9c1e77a": "The leak began with commit 9c1e77a04b3d28f6e5a1907cc3b5d24a6f80e1d2.",
    "9c1b52f3e0": "The leak began with commit 9c1b52f3e0d845b6e07a19c3f5d2e8b4a60c71aa, we think.",
    "d41f0a9be2c7465d8e1f0a3b5c7d9e1f2a4b6c8d": "The fix is d41f0a9.",
    "PAY4410": "Ticket PAY-4410 is about gift cards.",
    "pay4401": "Ticket PAY-4401 is about vouchers.",
    "OPS-7702": "The pager rang for OPS7702.",
    "OPS-7720": "The pager rang for OPS-7720.",
    "WEB881": "Merge feature/WEB-881-dark-mode first.",
}
BUDGETS = {
    "Gallagher": "Gallagher approves the training budget.",
    "Fitzpatrick": "Fitzpatrick approves the travel budget.",
    "Okonkwo": "Okonkwo approves the events budget.",
    "Lindqvist": "Lindqvist approves the hiring budget.",
    "Кузнецов": "Кузнецов утверждает бюджет на рекламу.",
}


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_a_code_is_first_however_it_is_written_and_its_look_alike_is_not(agent, mode):
    remember_all(agent, NOTES.values())
    embed_all()

    assert {query: found(agent, query, mode=mode)[0] for query in NOTES} == NOTES


@pytest.mark.parametrize("mode", ["keyword", "hybrid"])
def test_a_memory_is_first_for_its_own_id_or_ref(agent, curator, mode):
    memory = remember(agent, "Refunds take five days")
    remember(curator, f"Memory {memory.id}, or {memory.ref}, is about refunds", tier="facts")
    embed_all()

    for query in (str(memory.id), memory.id.hex.upper(), f"memory {memory.id}", memory.ref, f'ref="{memory.ref}"'):
        first, second = search(agent, query, mode=mode)
        assert first.memory == memory
        assert first.score > second.score


def test_an_id_finds_nothing_outside_the_scope_or_the_filter(curator, brand_a, outsider):
    memory = remember(curator, "Refunds take five days", tags=["brand-b"])

    assert found(brand_a, str(memory.id)) == []
    assert found(outsider, memory.ref) == []
    assert found(curator, str(memory.id), filter={"tags": ["brand-a"]}) == []


def test_a_name_with_one_letter_wrong_is_first(agent):
    remember_all(agent, BUDGETS.values())
    embed_all()
    meant = {
        "Galagher": "Gallagher",
        "what does galagher approve": "Gallagher",
        "Fitzpattrick": "Fitzpatrick",
        "Okonkow": "Okonkwo",
        "who is Lindkvist?": "Lindqvist",
        "Кузницов": "Кузнецов",
    }

    assert {query: found(agent, query)[0] for query in meant} == {query: BUDGETS[name] for query, name in meant.items()}


def keyword_matches(actor, query, **options):
    hits = search(actor, query, **options)
    return [hit.memory.content for hit in hits if hit.term_coverage]


def test_no_spelling_is_tried_for_a_word_that_the_team_has_or_the_model_knows(agent):
    remember_all(agent, [*BUDGETS.values(), "Galagher is new here", "The office in Ireland is closed", "Tara left"])
    embed_all()

    assert keyword_matches(agent, "Galagher") == ["Galagher is new here"]
    assert keyword_matches(agent, "Iceland") == []
    assert keyword_matches(agent, "Tira") == []
    assert keyword_matches(agent, "Okonkow", mode="keyword") == []


def test_a_correction_is_a_word_that_someone_wrote_and_no_rare_word_is_corrected(agent):
    remember_all(agent, ["We keep sessions in Redis", "The branch is ready", "Docker images are built nightly"])
    embed_all()

    assert keyword_matches(agent, "Reddis") == ["We keep sessions in Redis"]
    assert keyword_matches(agent, "What is a docket?") == []


def test_a_memory_out_of_scope_neither_suggests_a_spelling_nor_rules_one_out(curator, brand_a):
    remember_all(curator, ["Galagher is new here", BUDGETS["Okonkwo"]], tags=["brand-b"])
    remember_all(curator, [BUDGETS["Gallagher"], "Okonkow is a typo"], tags=["brand-a"])
    embed_all()

    assert keyword_matches(brand_a, "Galagher") == [BUDGETS["Gallagher"]]
    assert keyword_matches(brand_a, "Okonkwa") == []


def test_an_end_users_own_words_are_spelt_for_them_alone(agent):
    ann, bob = agent.acting_for("ann"), agent.acting_for("bob")
    remember(ann, BUDGETS["Gallagher"])
    remember(bob, BUDGETS["Okonkwo"])
    embed_all()

    assert keyword_matches(ann, "Galagher") == [BUDGETS["Gallagher"]]
    assert keyword_matches(bob, "Galagher") == []


@given(st.text("0123456789abfvS-_.,' ", max_size=30))
def test_a_text_is_stored_under_the_codes_that_it_would_ask_for(text):
    stored = {term for code in stored_codes(text) for term in code.terms}

    assert {term for code in query_codes(text) for term in code.terms} <= stored
