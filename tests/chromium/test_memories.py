"""Slips in adding, changing and deleting memories."""

from playwright.sync_api import expect

from tests.chromium.browsing import People, click, log_in, notices, question


def test_a_restore_shows_its_difference_and_can_keep_to_the_wording(page, team, bot):
    memory = bot.add("Refunds take 5 days")
    team.promote(memory.id, "facts")
    team.update(memory.id, content="Refunds take 9 days", tags=["billing"])
    page.goto(f"/memory/{memory.id}")

    page.get_by_role("button", name="Restore").last.click()
    expect(question(page).locator("del")).to_have_text(["9", "facts", "billing"])
    click(question(page), "Restore the wording alone")

    expect(notices(page)).to_contain_text("Restored the wording of revision 1")
    now = team.get(memory.id)
    assert (now.content, now.tier, now.tags) == ("Refunds take 5 days", "facts", ["billing"])


def test_all_matching_means_the_filters_that_the_form_shows(page, team):
    team.add_all([{"content": f"From {source}", "source": source} for source in ("north", "south")])
    page.goto("/memory?source=north")
    page.get_by_label("Kind").fill("two words")
    expect(page.locator("label:has([name=kind])")).to_contain_text("Must be one word")
    expect(page.locator("body")).not_to_contain_text("Kinds.0")
    click(page, "Delete all")
    expect(page.locator("#field-problem")).to_be_visible()
    expect(page.locator("h1")).to_have_text("Memories")

    page.get_by_label("Kind").fill("")
    page.get_by_label("Source").fill("south ")
    page.get_by_role("button", name="Delete all").dispatch_event("click")

    expect(page.locator("h1")).to_have_text("Delete 1 memory?")
    expect(page.locator("main li")).to_contain_text(["From south"])


def test_a_button_works_from_the_moment_that_it_arrives(page, team):
    team.add("From east", source="east")
    page.goto("/memory")
    click_at_once = "document.querySelector('#results [hx-include]').click()"
    page.evaluate(f"addEventListener('htmx:afterSwap', () => setTimeout(() => {click_at_once}), {{ once: true }})")

    page.get_by_text("Filters", exact=True).click()
    page.get_by_label("Source").fill("east")

    expect(page.locator("h1")).to_have_text("Delete 1 memory?")


def test_a_list_that_comes_late_leaves_the_next_page_its_address(page, team):
    team.add("From west", source="west")
    page.goto("/memory?source=west")
    held = []
    page.route("**/memory?*", lambda route: held.append(route))
    with page.expect_request("**/memory?*"):
        click(page, "Apply")
    page.evaluate("document.getElementById('filters').addEventListener('htmx:afterRequest', () => console.log('Late'))")
    click(page, "Delete all")
    expect(page.locator("h1")).to_have_text("Delete 1 memory?")

    with page.expect_console_message():
        held[0].continue_()

    assert "/memory/delete?" in page.url


def test_a_deletion_takes_only_the_rows_that_were_confirmed(page, team):
    shown = team.add("Shown", source="swap")
    page.goto("/memory/delete?all=1&source=swap")
    team.delete(shown.id)
    unseen = team.add("Never shown", source="swap")

    click(page, "Delete 1 for good")

    expect(notices(page)).to_contain_text("nothing was done")
    expect(page.locator("main li")).to_contain_text(["Never shown"])
    assert team.get(unseen.id)


def test_an_address_carries_its_team(page, visitor, people, team, served):
    team.add("Only in this team")
    other = People.new(served)
    served.arrange("user", "add", other.name, f"--team={people.name}", "--role=reader")
    colleague = visitor("/")
    log_in(colleague, other.name)
    colleague.get_by_label("Team").select_option(label=other.name)
    expect(colleague.locator("main")).to_contain_text("no memories yet")
    page.goto("/memory?q=only")
    page.wait_for_url("**team=*")

    colleague.goto(page.url)

    expect(colleague.locator("main")).to_contain_text("Only in this team")


def test_the_history_shows_every_change(page, team):
    memory = team.add("Stock is low", metadata={"notes": "word " * 300 + "before"})
    patch = {"confidence": 0, "metadata": {"notes": "word " * 300 + "after"}, "runId": "audit-7"}
    update = "mutation($id: ID!, $patch: MemoryPatch!) { updateMemory(id: $id, input: $patch) { id } }"
    team.graphql(update, id=memory.id, patch=patch)
    team.reject(memory.id, reason="Counted twice")

    page.goto(f"/memory/{memory.id}")

    expect(page.locator("main ins")).to_have_text(["rejected", "Counted twice", "0", "after"])
    expect(page.get_by_role("link", name="run audit-7")).to_be_visible()


def test_adding_a_rejected_text_says_so_and_offers_to_apply_what_was_typed(page, team, bot):
    memory = bot.add("Returns are free")
    team.reject(memory.id, reason="Not yet")
    page.goto("/memory/new")
    page.get_by_label("Text").fill("Returns are free")
    page.get_by_label("Tier").select_option("facts")
    page.get_by_label("Source").fill("handbook")

    click(page, "Save")
    expect(question(page)).to_contain_text("for “Not yet”")
    click(question(page), "Apply what I typed")

    expect(notices(page)).to_contain_text("Applied what you typed")
    now = team.get(memory.id)
    assert (now.status, now.tier, now.source) == ("active", "facts", "handbook")
    click(notices(page), "Undo")
    expect(notices(page)).to_contain_text("Undone")
    assert (team.get(memory.id).status, team.get(memory.id).source or "") == ("rejected", "")
    page.goto("/memory/new")
    expect(page.get_by_label("Text")).to_have_value("")


def test_a_form_from_before_a_new_login_is_taken(page, people):
    page.goto("/memory/new")
    page.get_by_label("Text").fill("Typed before the new login")
    other_tab = page.context.new_page()
    other_tab.goto("/memory")
    click(other_tab, "Log out")
    log_in(other_tab, people.name)

    click(page, "Save")

    expect(notices(page)).to_contain_text("Stored “Typed before the new login”")


def test_a_draft_outlives_the_end_of_the_session(page, people):
    page.goto("/memory/new")
    page.get_by_label("Text").fill("Typed with care")
    page.context.clear_cookies(name="sessionid")

    click(page, "Save")
    notices(page).get_by_role("link", name="Log in").click()
    log_in(page, people.name)

    expect(page.get_by_label("Text")).to_have_value("Typed with care")


def test_an_edit_that_conflicts_is_kept_beside_the_other_change(page, team):
    memory = team.add("Parcels go by road")
    page.goto(f"/memory/{memory.id}/edit")
    page.get_by_label("Text").fill("Parcels go by rail")
    team.update(memory.id, content="Parcels go by air", confidence=0.3)

    click(page, "Save")
    expect(page.locator("main")).to_contain_text("Meanwhile it was changed to: Parcels go by air")
    click(page, "Save")

    expect(notices(page)).to_contain_text("Changed the text of “Parcels go by rail”")
    assert team.get(memory.id).confidence == 0.3


def test_a_keys_value_is_edited_as_json(page, team):
    memory = team.store_key("limits", {"daily": 5}, scope="workspace")
    page.goto(f"/memory/{memory.id}/edit")
    page.get_by_label("Value").fill('{"daily": 7')
    click(page, "Save")
    expect(page.locator("label:has([name=value])")).to_contain_text("Is not JSON")

    page.get_by_label("Value").fill('{"daily": 7}')
    click(page, "Save")

    expect(notices(page)).to_contain_text("Changed")
    assert team.get(memory.id).value == {"daily": 7}
