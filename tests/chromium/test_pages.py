"""The straight paths, in a team with the demo's example."""

import re

import pytest
from playwright.sync_api import expect

from tests.chromium.browsing import press


@pytest.fixture(scope="module")
def people(demo):
    return demo


def test_search_highlights_explains_and_keeps_its_place_in_the_address(page):
    page.goto("/memory")
    press(page, "/")
    page.keyboard.type("client certificate")

    expect(page.locator("#results li").first.locator("mark")).to_have_text(["client", "certificate"])
    expect(page).to_have_url(re.compile(r"/memory\?team=\d+&q=client%20certificate$"))
    page.locator(".score summary").first.click()
    expect(page.locator(".score table").first).to_contain_text("Boost for a curated tier")


def test_a_selection_is_deleted_after_a_confirmation(page, team):
    team.add_all([{"content": f"Scrap {number}", "source": "scrap"} for number in range(3)])
    page.goto("/memory?source=scrap")

    page.get_by_label("Select all on this page").check()
    page.get_by_role("button", name="Delete selected").click()
    page.get_by_role("button", name="Delete 3 for good").click()

    expect(page.locator("#notices")).to_have_text("Deleted 3 memories.")


def test_the_queue_is_reviewed_by_keyboard(page, team):
    last, third, second, first = (team.add(f"Proposal {word}") for word in ("delta", "gamma", "beta", "alpha"))
    shown = page.locator("#verdict")
    page.goto("/memory/review")

    for key, then in [("j", "beta"), ("2", "gamma"), ("r", "delta"), ("u", "gamma"), ("k", "alpha")]:
        press(page, key)
        expect(shown).to_contain_text(f"Proposal {then}")
    press(page, "e")
    expect(shown.locator("textarea")).to_be_focused()
    page.keyboard.type("!")
    expect(shown.locator("textarea")).to_have_value("Proposal alpha!")
    shown.locator("textarea").fill("Alpha, reworded")
    press(page, "Escape")
    press(page, "1")
    expect(shown).to_contain_text("Proposal gamma")
    team.update(third.id, content="Proposal gamma, changed")
    press(page, "2")
    expect(shown).to_contain_text("gamma, changed")
    press(page, "x")
    page.locator("#queue").get_by_role("button", name="decisions").click()
    expect(page.locator("#notices")).to_contain_text("Promoted to decisions: “Proposal gamma, changed”.")

    now = [team.get(memory.id) for memory in (first, second, third, last)]
    assert [memory.tier for memory in now] == ["canonical", "facts", "decisions", "proposed"]
    assert now[0].content == "Alpha, reworded"


def test_a_proposal_replaces_the_memory_that_it_contradicts(page, team):
    [proposal] = team.memories(contains="within 3 business days").items
    page.goto(f"/memory/review?id={proposal.id}")
    expect(page.locator(".difference del").first).to_have_text("5")

    press(page, "s")

    expect(page.locator("#notices")).to_contain_text("Promoted to canonical")
    assert team.memories(contains="within 5 business days").items == []


def test_a_file_is_uploaded_and_its_chunks_are_shown(page):
    page.goto("/memory/documents")
    files = {"Gr\u00f6\u00dfen.md": b"# Sizes\nJackets run small.", "empty.txt": b""}

    page.locator("[type=file]").set_input_files(
        [{"name": n, "mimeType": "text/plain", "buffer": d} for n, d in files.items()]
    )

    expect(page.locator("#uploads li").last).to_contain_text("Not stored. The file is empty.")
    expect(page.locator("#documents li").first).to_contain_text("1 chunk")
    page.get_by_role("link", name="Gr\u00f6\u00dfen.md").click()
    expect(page.locator("main")).to_contain_text("Jackets run small.")


def test_a_semantic_key_is_added_edited_deleted_and_brought_back(page, team):
    page.goto("/memory/agents")
    page.get_by_role("link", name="release-agent").click()
    page.get_by_role("link", name="Semantic").click()
    page.get_by_label("Key").fill("deploy.days")
    page.get_by_label("Value").fill("[2, 4")
    page.get_by_label("JSON").check()
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#field-problem")).to_contain_text("Is not JSON")
    expect(page.get_by_label("Value")).to_have_value("[2, 4")

    for value in ("[2, 4]", "[3]"):
        page.get_by_label("Value").fill(value)
        page.get_by_role("button", name="Save").click()
        expect(page.locator(".tree code")).to_have_text(value)
        page.get_by_role("link", name="days").click()
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".tree")).not_to_contain_text("days")
    page.get_by_role("button", name="Undo").click()

    expect(page.locator(".tree code")).to_have_text("[3]")
    assert team.read_semantic("release-agent") == {"deploy": {"days": [3]}}


def test_the_graph_is_drawn_for_the_day_chosen(page, team):
    denver = next(each for each in team.entity_facts("Denver", include_history=True))
    page.goto("/memory/graph?q=summit")
    page.get_by_role("link", name="Summit Supply company").click()
    drawn = "[...document.querySelector('.picture')._cyreg.cy.nodes().map((node) => node.data('label'))]"
    expect(page.locator(".picture[data-state=drawn]")).to_be_visible()
    assert "Salt Lake City" in page.evaluate(drawn)

    page.get_by_label("As it stood on").fill(denver.valid_at.date().isoformat())

    expect(page.locator("figcaption")).to_contain_text("1 fact.")
    expect(page.locator(".picture[data-state=drawn]")).to_be_visible()
    assert page.evaluate(drawn) == ["Summit Supply", "Denver"]
    spot = page.evaluate("document.querySelector('.picture')._cyreg.cy.nodes()[1].renderedPosition()")
    page.locator(".picture").click(position=spot)
    expect(page.locator("h1")).to_have_text("Graph / Denver")


def test_a_dry_run_of_upkeep_saves_nothing(page, team):
    page.goto("/memory/settings/upkeep")
    page.get_by_label("Keep runs for").fill("7")
    page.get_by_role("button", name="Dry run").click()

    expect(page.locator(".banner")).to_contain_text("would delete 0 expired")
    assert team.graphql("{ upkeepSettings { runRetentionDays } }")["upkeepSettings"]["runRetentionDays"] == 90


def test_a_memory_is_promoted_in_the_admin(page, team):
    memory = team.add("Promote the quokka")
    page.goto("/admin/memories/memory/?q=quokka")

    page.locator(".action-select").check()
    page.locator("[name=action]").select_option("promote")
    page.get_by_role("button", name="Go").click()

    expect(page.locator(".messagelist")).to_have_text("Promoted to facts (1): Promote the quokka")
    assert team.get(memory.id).tier == "facts"


def test_the_api_consoles_work_under_the_content_security_policy(page, people):
    page.goto("/api/v1/docs")
    expect(page.get_by_text("/api/v1/memory/search").first).to_be_visible()

    page.goto("/graphql")
    page.locator("#token").fill(people.served.api(people.name, "reader").token)
    page.keyboard.press("Enter")
    page.locator(".graphiql-execute-button").click()
    expect(page.locator(".result-window")).to_contain_text('"data"')
