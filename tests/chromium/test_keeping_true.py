"""Groups, flags, pins and the policy."""

import pytest
from playwright.sync_api import expect
from teamlore import Invalid

from tests.chromium.browsing import click, embedded, notices, press


@pytest.fixture(autouse=True)
def empty_team(team):
    team.delete_all(min_confidence=0)


def test_a_group_is_settled_in_one_decision_and_undone(page, team, bot):
    texts = [
        "Refunds take 9 days",
        "Note: refunds take five days",
        "Refunds take 5 days.",
        "Refunds take 5 days",
    ]
    proposals = [bot.add(text) for text in texts]
    embedded(team)
    page.goto("/memory/review")
    expect(page.locator("#group li", has_text="may differ").locator("mark")).to_have_text("9")

    press(page, "g")

    expect(notices(page)).to_contain_text("That ended 2 memories")
    assert [team.get(each.id).status for each in proposals] == ["active", "superseded", "superseded", "active"]
    press(page, "u")
    expect(notices(page)).to_contain_text("Undone")
    assert len(team.memories(needs_review=True).items) == 4


def test_a_flag_comes_first_with_its_comment_and_is_answered(page, team, bot):
    rule = team.add("Deploys are on Mondays", tier="canonical", occurred_at="2020-01-01T00:00:00Z")
    bot.add("A newer proposal")
    bot.flag(rule.id, "outdated", "They moved to Thursday", run_id="deploy-7")
    page.goto("/memory/review")
    expect(page.locator("#verdict")).to_contain_text("They moved to Thursday")

    press(page, "a")

    expect(notices(page)).to_contain_text("Kept: “Deploys are on Mondays”")
    assert (team.get(rule.id).tier, team.get(rule.id).flagged_as) == ("canonical", None)


def test_a_rule_is_pinned_and_its_cost_is_shown(page, team, bot):
    rule = team.add("Never promise a delivery date", tier="canonical")
    page.goto(f"/memory/{rule.id}")

    click(page, "Pin")
    expect(notices(page)).to_contain_text("Pinned")
    page.goto("/memory/pins")

    expect(page.locator(".banner")).to_contain_text("tokens of a context")
    assert "Never promise" in bot.context("Water the plants").text


def test_a_secret_is_pointed_out_and_the_policy_refuses_the_next(page, bot):
    token = "ghp_" + "q7Zr" * 9
    assert bot.add_and_compare(f"Use {token}").memory.has_secret
    page.goto("/memory/review")
    page.get_by_role("link", name="1 memory seems to hold a credential").click()
    expect(page.locator("#results li")).to_contain_text("holds a secret")

    page.goto("/memory/settings/policy")
    page.get_by_label("Refuse it").check()
    click(page, "Save")

    expect(notices(page)).to_contain_text("Saved the policy")
    with pytest.raises(Invalid):
        bot.learn([{"role": "user", "content": f"Mine is {token}"}])
