"""Slips in the review queue."""

import pytest
from playwright.sync_api import expect

from tests.chromium.browsing import click, embedded, notices, press, settle


@pytest.fixture(autouse=True)
def empty_team(team):
    team.delete_all(min_confidence=0)


@pytest.fixture
def queue(bot, page):
    """Three proposals, in the queue's order."""
    proposals = [bot.add(f"Proposal {word}") for word in ("gamma", "beta", "alpha")][::-1]
    page.goto("/memory/review")
    return proposals


def states(team, memories):
    return [
        memory.tier if memory.status == "active" else memory.status for memory in (team.get(m.id) for m in memories)
    ]


def tick(page, *places):
    for place in places:
        page.locator("#queue li input").nth(place).check()


@pytest.mark.parametrize(("key", "state"), [("r", "rejected"), ("2", "facts")])
def test_a_key_acts_on_the_ticked_rows_as_the_page_says(page, team, queue, key, state):
    tick(page, 1, 2)
    expect(page.locator("#ticked")).to_contain_text("2 ticked")
    expect(page.locator("#verdict").get_by_role("button")).to_have_count(0)

    press(page, key)

    expect(notices(page)).to_contain_text("2 memories: “Proposal beta”, “Proposal gamma”")
    assert states(team, queue) == ["proposed", state, state]
    click(notices(page), "Undo")
    expect(notices(page)).to_contain_text("Undone")
    assert states(team, queue) == ["proposed"] * 3


def test_enter_decides_nothing_unless_a_reason_was_typed(page, team, queue):
    page.get_by_label("Reason").press("Enter")
    tick(page, 0, 1)
    press(page, "Enter")
    settle(page)
    assert states(team, queue) == ["proposed"] * 3

    page.get_by_label("Why they are rejected").fill("Guesses")
    press(page, "Enter")

    expect(notices(page)).to_contain_text("Rejected: 2 memories")
    page.goto(f"/memory/{queue[1].id}")
    expect(page.locator("dl")).to_contain_text("Guesses")


@pytest.mark.parametrize("pause", [0, 250])
def test_a_double_click_is_one_decision(page, team, queue, pause):
    button = page.locator("#verdict").get_by_role("button", name="Facts")
    button.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        page.wait_for_timeout(pause)

    expect(page.locator("#verdict")).to_contain_text("Proposal beta")
    settle(page)
    assert states(team, queue) == ["facts", "proposed", "proposed"]


def test_what_a_promotion_ends_is_shown_first(page, team, bot):
    rule = team.add("Never deploy on Fridays", tier="canonical")
    team.add_fact("Ann", "Acme", "Ann works at Acme", relation_type="works_at", tier="facts")
    bot.add_fact("Ann", "Globex", "Ann has joined Globex", relation_type="works_at", exclusive=True)
    bot.add("The canteen has new soup", supersedes=rule.id)
    page.goto("/memory/review")

    expect(page.locator("#verdict .endings")).to_contain_text("This will end: Never deploy on Fridays")
    press(page, "j")
    expect(page.locator("#verdict .endings")).to_contain_text("Ann works at Acme")
    tick(page, 0, 1)
    expect(page.locator("#ticked .endings:visible")).to_contain_text(["Never deploy on Fridays", "Ann works at Acme"])

    team.update(rule.id, content="Never deploy on Fridays or Sundays")
    press(page, "2")

    expect(notices(page)).to_contain_text("Left “The canteen has new soup” alone")
    expect(notices(page)).to_contain_text("That ended “Ann works at Acme”")
    assert states(team, [rule]) == ["canonical"]


def test_the_trusted_memory_is_the_one_to_replace(page, team, bot):
    trusted = team.add("Refunds are paid within five days", tier="facts")
    twins = [bot.add(f"Refunds take 3 days{'!' * count}") for count in range(14)]
    embedded(team)
    page.goto("/memory/review")
    expect(page.locator("#proposal li:has([data-key=s])")).to_contain_text("within five days")

    press(page, "s")

    expect(notices(page)).to_contain_text("That ended “Refunds are paid within five days”")
    assert states(team, [trusted, *twins]) == ["superseded", *["proposed"] * 13, "facts"]


def test_a_decided_proposal_shows_its_state_and_who_decided(page, people, queue):
    page.goto(f"/memory/review?id={queue[0].id}")
    page.get_by_label("Reason").fill("A guess")
    click(page.locator("#verdict"), "Reject")
    expect(page.locator("#verdict")).to_contain_text("Proposal beta")

    page.go_back()

    expect(page.locator("#verdict")).to_contain_text(f"It was rejected by user:{people.name}")
    expect(page.locator("#verdict").get_by_role("button")).to_have_count(0)


def test_a_wording_and_a_reason_outlive_a_move_to_another_row_and_a_conflict(page, bot, queue):
    wording = page.get_by_label("Your wording")
    page.get_by_label("Reason").fill("Unsure")
    click(page, "Edit")
    wording.fill("Alpha, reworded")
    press(page, "Escape")
    press(page, "j")
    expect(page.locator("#verdict")).to_contain_text("Proposal beta")
    press(page, "k")
    expect(wording).to_have_value("Alpha, reworded")
    expect(page.get_by_label("Reason")).to_have_value("Unsure")

    bot.update(queue[0].id, content="Alpha, changed")
    press(page, "2")

    expect(page.locator("#verdict")).to_contain_text("Meanwhile it was changed to: Alpha, changed")
    expect(wording).to_have_value("Alpha, reworded")


def test_typing_for_the_open_proposal_is_not_dropped_unseen(page, team, queue):
    page.get_by_label("Reason").fill("Unsure")
    click(page, "Edit")
    page.get_by_label("Your wording").fill("Alpha, reworded")
    tick(page, 0)
    expect(page.get_by_text("is not used in a decision on ticked rows")).to_be_visible()
    expect(page.get_by_label("Why they are rejected")).to_have_value("Unsure")
    page.locator("#queue li input").first.uncheck()

    team.promote(queue[0].id, "facts")
    press(page, "1")

    expect(page.locator("#verdict")).to_contain_text("It was promoted to facts")
    expect(page.get_by_label("Your wording")).to_have_value("Alpha, reworded")


@pytest.fixture
def group(page, team, bot):
    """In the order shown: the open proposal, one with the same words, and two that differ."""
    texts = ["Ben reports to Anna", "Anna reports to Ben now", "Note: Anna reports to Ben", "Anna reports to Ben"]
    proposals = [bot.add(text) for text in texts][::-1]
    embedded(team)
    page.goto("/memory/review")
    return proposals


def ticks(page):
    return [box.is_checked() for box in page.locator("#group li > input").all()]


def test_a_group_is_ticked_by_keyboard_one_by_one_or_all_at_once(page, team, group):
    assert ticks(page) == [True, False, False]

    for key in ("n", "n", "Space"):
        press(page, key)
    assert ticks(page) == [True, True, False]
    press(page, "t")
    assert ticks(page) == [True, True, True]
    press(page, "g")

    expect(notices(page)).to_contain_text("That ended 3 memories")


def test_a_refused_decision_keeps_the_ticks_and_the_choice_to_reject(page, team, bot, group):
    page.locator("#group li > input").first.uncheck()
    page.get_by_label(group[3].content, exact=True).check()
    page.get_by_label("Turn them down for good").check()
    bot.update(group[0].id, confidence=0.5)
    bot.update(group[1].id, confidence=0.5)

    press(page, "g")

    expect(notices(page)).to_contain_text("changed after it was shown")
    expect(page.get_by_label("Turn them down for good")).to_be_checked()
    expect(page.get_by_label(group[1].content, exact=True)).not_to_be_checked()
    expect(page.get_by_label(group[3].content, exact=True)).to_be_checked()


def test_the_trusted_memory_is_in_view_above_a_large_group_and_one_key_settles_both(page, team, bot):
    page.set_viewport_size({"width": 1280, "height": 800})
    bot.add("The canteen has soup")
    trusted = team.add("Refunds are paid within five days", tier="facts", tags=["billing"])
    proposals = [bot.add(f"Refunds take 3 days{'!' * count}") for count in range(14)]
    embedded(team)
    page.goto("/memory/review")
    expect(page.locator("#trusted li")).to_be_in_viewport(ratio=1)

    press(page, "b")

    expect(page.locator("#verdict .lead")).to_have_text("The canteen has soup")
    assert states(team, [trusted, *proposals]) == [*["superseded"] * 14, "facts"]
    assert team.get(proposals[-1].id).tags == ["billing"]


def test_j_gets_past_a_deleted_row(page, team, queue):
    team.delete(queue[1].id)

    press(page, "j")
    expect(page.locator("#proposal")).to_contain_text("has been deleted")
    press(page, "j")

    expect(page.locator("#verdict")).to_contain_text("Proposal gamma")


def test_keys_and_typing_act_on_nothing_while_the_next_proposal_loads(page, team, queue):
    held = []
    page.route("**/memory/review?*", lambda route: held.append(route), times=1)
    press(page, "j")
    expect(page.locator("#queue .htmx-request")).to_have_count(1)
    expect(page.locator("#queue li[aria-current]")).to_contain_text("Proposal alpha")

    page.keyboard.type("2xe")
    held[0].continue_()
    while "Proposal beta" not in page.locator("#verdict").inner_text():
        page.keyboard.press("z")
    page.keyboard.type(" refunds take 2 days")

    settle(page)
    assert states(team, queue) == ["proposed"] * 3
    expect(page.locator("#queue li[aria-current]")).to_contain_text("Proposal beta")
    expect(page.locator("#queue li > :checked")).to_have_count(0)


def test_on_a_phone_the_notice_leaves_the_next_proposals_buttons_free(page, queue):
    page.set_viewport_size({"width": 375, "height": 667})

    click(page.locator("#verdict"), "Facts")

    expect(page.locator("#verdict")).to_contain_text("Proposal beta")
    settle(page)
    reject = page.locator("#verdict").get_by_role("button", name="Reject")
    top_of_notice = page.locator(".notice").bounding_box()["y"]
    page.wait_for_function(
        "([button, top]) => button.getBoundingClientRect().bottom <= top", arg=[reject.element_handle(), top_of_notice]
    )


def test_rewording_the_open_proposal_clears_the_groups_ticks(page, group):
    click(page, "Edit")

    page.get_by_label("Your wording").fill("Anna reports to Carl")

    assert ticks(page) == [False] * 3
