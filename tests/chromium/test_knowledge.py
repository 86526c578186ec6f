"""Slips with documents, the graph, semantic keys and feedback."""

from datetime import UTC, datetime
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.chromium.browsing import click, notices, question
from tests.support.files import pdf_of
from tests.support.installation import wait_for


def drop(page, files):
    page.locator("[type=file]").set_input_files(
        [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    )


def test_an_oversized_file_stops_no_other(page, tmp_path):
    with (tmp_path / "huge.txt").open("wb") as huge:
        huge.truncate(90 * 2**20)
    (tmp_path / "small.txt").write_text("Jackets run small.")
    page.goto("/memory/documents")

    page.locator("[type=file]").set_input_files([tmp_path / "huge.txt", tmp_path / "small.txt"])

    expect(page.locator("#uploads li")).to_contain_text(["over the limit of 50 MB", "read into 1 chunk"])
    expect(page.locator("#documents li").first).to_contain_text("1 chunk")


def test_a_file_that_arrives_while_the_list_is_being_fetched_is_listed(page):
    page.goto("/memory/documents")
    held = []
    page.route(lambda url: urlsplit(url).path == "/memory/documents", held.append, times=1)
    page.evaluate("htmx.trigger(document.body, 'uploaded')")
    wait_for(lambda: page.title() and held)  # Playwright hears of the request only during a call.
    list_without_the_file = held[0].fetch()

    drop(page, {"late.txt": b"A late note"})
    expect(page.locator("#uploads [data-stored]")).to_have_count(1)
    held[0].fulfill(response=list_without_the_file)

    expect(page.locator("#documents")).to_contain_text("late.txt")


def test_a_new_version_asks_first_and_its_failure_stays_in_sight(page, people):
    page.goto("/memory/documents")
    drop(page, {"prices.pdf": pdf_of("Tents cost 90")})
    expect(page.locator("#documents li", has_text="prices.pdf")).to_contain_text("1 chunk")
    drop(page, {f"note {number}.txt": b"A note" for number in range(26)})
    expect(page.locator("#uploads [data-stored]")).to_have_count(27)

    drop(page, {"prices.pdf": b"%PDF-1.7 and nothing more"})
    expect(page.locator("#uploads li").last).to_contain_text("It replaces the document of this name")
    click(page, "Replace it")

    expect(page.locator("#uploads li").last).to_contain_text("It failed.")
    expect(page.locator("#documents .banner.problem")).to_contain_text("prices.pdf failed")
    page.get_by_label("State").select_option("failed")
    expect(page.locator("#documents li")).to_contain_text(["The earlier version stays in use"])
    page.get_by_label("State").select_option("")
    page.get_by_label("Name").fill("NOTE 25")
    expect(page.locator("#documents li")).to_have_count(1)


def test_an_earlier_semantic_tree_is_viewed_beside_todays_and_restored(page, team):
    for key, value in [("rules.a", 1), ("rules.b", 2), ("rules.a", 3)]:
        team.write_semantic("planner", key, value)
    page.goto("/memory/agents/semantic?agent=planner")

    page.locator("li", has_text="Revision 1").get_by_role("link", name="View tree").click()
    expect(page.locator("#then pre")).to_have_text('{ "rules": { "a": 1 } }')
    expect(page.locator("#now pre")).to_contain_text('"b": 2')
    click(page, "Restore revision 1")

    expect(notices(page)).to_contain_text("Restored the whole tree as it stood at revision 1")
    assert team.read_semantic("planner") == {"rules": {"a": 1}}


def test_adding_a_key_asks_before_it_overwrites_a_branch(page, team):
    team.write_semantic("scout", "rules.a", 1)
    page.goto("/memory/agents/semantic?agent=scout")
    page.get_by_label("Key").fill("rules ")
    page.get_by_label("Value").fill("none")

    click(page, "Save")
    expect(question(page)).to_contain_text('"a": 1')
    click(question(page), "Cancel")
    assert team.read_semantic("scout") == {"rules": {"a": 1}}
    click(page, "Save")
    click(question(page), "Overwrite it")

    expect(notices(page)).to_contain_text("Saved rules.")
    expect(page.get_by_label("Value")).to_have_value("")
    assert team.read_semantic("scout") == {"rules": "none"}


def test_an_exclusive_fact_dated_today_ends_one_from_earlier_today(page, team):
    team.add_fact("Ann", "Acme", "Ann works at Acme", relation_type="works_at")
    page.goto("/memory/graph")
    for label, text in {"From": "Ann", "Relation": "works at", "To": "Globex", "Fact": "Ann moved"}.items():
        page.get_by_role("textbox", name=label, exact=True).fill(text)
    page.get_by_label("True since").fill(datetime.now(UTC).date().isoformat())
    page.get_by_label("It ends the earlier").check()

    click(page, "Add")
    expect(question(page)).to_contain_text("Ann works at Acme")
    click(question(page), "Add it")

    expect(notices(page)).to_contain_text("That ended")
    assert [fact.fact for fact in team.entity_facts("Ann")] == ["Ann moved"]


def test_no_list_stops_without_a_way_on(page, team, bot):
    facts = [bot.add_fact("Hub", f"Part {number}", f"has part {number}", run_id="big") for number in range(10, 40)]
    team.write_semantic("keeper", "many", {f"key {number:03}": number for number in range(210)})
    wait_for(lambda: not team.stats().pending)
    lists = [
        ("/memory/graph", "Part 39"),
        (f"/memory/graph/{facts[0].source_entity.id}", "has part 10"),
        ("/memory/agents/semantic?agent=keeper", "key 209"),
        ("/memory/runs/revert?run_id=big", "has part 39"),
    ]

    for address, last in lists:
        page.goto(address)
        expect(page.get_by_role("link", name=last)).to_have_count(0)
        page.get_by_role("link", name="Next page").click()
        expect(page.get_by_role("link", name=last)).to_be_visible()


def test_a_revert_can_be_undone(page, team, bot):
    good = bot.add("The pool has 10 connections")
    bad = bot.add("The pool has 0 connections", supersedes=good.id, run_id="bad")
    page.goto("/memory/runs/revert?run_id=bad")

    click(page, "Revert 2")
    expect(notices(page)).to_contain_text("Reverted 2 memories")
    assert [team.get(each.id).status for each in (good, bad)] == ["active", "rejected"]
    click(notices(page), "Undo")

    expect(notices(page)).to_contain_text("Undone")
    assert [team.get(each.id).status for each in (good, bad)] == ["superseded", "active"]


def test_a_reason_may_hold_a_comma(page):
    page.goto("/memory/feedback/record?use_case_id=leads&row_id=7")
    page.get_by_label("Not fit").check()
    page.get_by_label("New reasons").fill("too far, wrong region\ntoo small")

    click(page, "Save")

    expect(page.locator(".tag")).to_have_text(["too far, wrong region", "too small"])
    click(notices(page), "Undo")
    expect(notices(page)).to_contain_text("7 is now marked unreviewed")


def test_reasons_in_use_are_offered_and_cleared_when_the_verdict_flips(page, team):
    team.set_feedback("flips", "1", "not_fit", reasons=["Wrong region"])
    team.set_feedback("flips", "2", "not_fit", reasons=["Too small"])
    team.set_feedback("flips", "3", "good_fit", reasons=["Large"])
    page.goto("/memory/feedback/record?use_case_id=flips&row_id=1")
    expect(page.locator("[data-reason-for]:visible")).to_have_text(["Wrong region", "Too small"])

    page.get_by_label("Good fit").check()
    page.get_by_label("Large").check()
    click(page, "Save")

    expect(notices(page)).to_contain_text("marked good fit")
    assert team.feedback("flips", "1").reasons == ["Large"]


def test_a_documents_page_takes_a_new_version(page, team):
    document = team.upload_text("terms.txt", "Old terms", tags=["eu"])
    wait_for(lambda: team.document(document.id).state == "ready")
    page.goto(f"/memory/documents/{document.id}")

    drop(page, {"terms (1).txt": b"New terms"})
    click(page, "Upload")

    expect(notices(page)).to_contain_text("Received")
    wait_for(lambda: [each.content for each in team.memories(document_id=document.id).items] == ["New terms"])
