"""Slips in the settings and the Django admin."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect
from teamlore import Teamlore, Unauthenticated

from tests.chromium.browsing import People, click, log_in, notices, question


@pytest.fixture(scope="module")
def people(served):
    return People.new(served, "--superuser")


@pytest.fixture(scope="module")
def expired(team):
    return team.add("The autumn offer", tier="facts", expires_at=datetime.now(UTC) - timedelta(days=5))


def choose_password(page, password, button):
    page.get_by_label("Password").fill(password)
    page.get_by_label("The same again").fill(password)
    click(page, button)


def test_the_audit_log_has_details_names_and_filters(page, people, team):
    team.add("A memory to find in the log")
    page.goto("/memory/settings/upkeep")
    page.get_by_label("Keep runs for").fill("45")
    click(page, "Save")
    expect(notices(page)).to_contain_text("Saved")
    page.goto("/memory/settings/audit")
    expect(page.get_by_role("link", name="A memory to find in the log")).to_be_visible()

    page.get_by_label("Actor").fill(f"user:{people.name}")
    page.get_by_label("Action").select_option("upkeep.configured")
    page.get_by_label("To", exact=True).fill(datetime.now(UTC).date().isoformat())
    click(page, "Apply")

    expect(page.locator("main li")).to_contain_text(["Run retention days: 90 45"])
    expect(page.locator("main li")).to_have_count(1)


def test_upkeep_shows_what_it_will_remove_before_it_is_saved(page, team, expired):
    page.goto("/memory/settings/upkeep")
    page.get_by_label("Keep expired curated").fill("1")

    click(page, "Save")

    expect(question(page)).to_contain_text("The autumn offer")
    assert team.graphql("{ upkeepSettings { expiredCuratedDays } }")["upkeepSettings"]["expiredCuratedDays"] == 30


def test_a_colleague_joins_and_resets_their_password_by_links(page, visitor, people):
    name = f"kim-{people.name}"
    page.goto("/memory/settings")
    page.get_by_label("Username").fill(name)
    click(page, "Make a link")
    address = page.locator("#issued pre").inner_text()
    colleague = visitor(address)
    choose_password(colleague, "short", "Make my account")
    expect(colleague.locator("#field-problem")).to_contain_text("too short")
    choose_password(colleague, "my very own phrase", "Make my account")
    expect(colleague.locator(".account")).to_contain_text(f"{name} · curator")
    expect(visitor(address).locator("main")).to_contain_text("has been used")

    page.reload()
    click(page.locator("li", has_text=name), "Reset password")
    forgetful = visitor(page.locator("#issued pre").inner_text())
    choose_password(forgetful, "quite another phrase", "Set the password")

    expect(notices(forgetful)).to_contain_text("Your password is changed")
    log_in(visitor("/"), name, "quite another phrase")


def test_removing_a_member_offers_to_revoke_their_tokens(page, visitor, people):
    name = f"lee-{people.name}"
    people.add_user(name, "admin")
    leaver = visitor("/memory/settings/tokens")
    log_in(leaver, name)
    leaver.get_by_label("Name").fill("laptop")
    click(leaver, "Make")
    secret = leaver.locator("#issued pre").first.inner_text()
    page.goto("/memory/settings")

    click(page.locator("li", has_text=name), "Remove")
    question(page).get_by_label("Revoke laptop").check()
    click(question(page), "Remove")

    expect(notices(page)).to_contain_text("revoked 1 and kept 0")
    with Teamlore(people.served.url, secret) as client, pytest.raises(Unauthenticated):
        client.stats()


def test_the_admin_shows_and_filters_expired_memories(page, expired):
    page.goto("/admin/memories/memory/?q=autumn+offer")
    expect(page.locator(".field-state")).to_have_text("Expired")

    for status, count in [("Expired", 1), ("Active", 0)]:
        page.locator("#changelist-filter").get_by_role("link", name=status).click()
        expect(page.locator(".field-state")).to_have_count(count)


def test_the_admin_keeps_a_teams_last_admin(page, served):
    other = People.new(served)
    page.goto(f"/admin/auth/user/?q={other.name}")
    page.get_by_role("link", name=other.name, exact=True).click()
    page.get_by_label("Active").uncheck()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".errorlist")).to_contain_text("last admin")

    page.get_by_role("link", name="Delete").click()
    click(page, "Yes")

    expect(page.locator(".messagelist")).to_contain_text("This is the team's last admin")
