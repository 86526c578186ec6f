"""A server as a company runs it: single sign-on with no passwords, webhooks, and scheduled backups."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import standardwebhooks
from playwright.sync_api import expect
from teamlore import Teamlore

from tests.chromium.browsing import click, notices
from tests.support.installation import free_port, run, wait_for
from tests.support.migrated import migrated_installation
from tests.support.people import PASSWORD
from tests.support.receiver import Receiver

pytestmark = pytest.mark.skipif(not (shutil.which("npm") or os.environ.get("CI")), reason="Node is not installed.")


@pytest.fixture(scope="module")
def receiver():
    with Receiver() as receiver:
        yield receiver


@pytest.fixture(scope="module")
def served(receiver, tmp_path_factory):
    folder = shutil.copytree(
        Path(__file__).with_name("identity_provider"), tmp_path_factory.mktemp("node") / "provider"
    )
    run("npm", "install", "--no-audit", "--no-fund", cwd=folder)
    port = free_port()
    installation = migrated_installation(
        TEAMLORE_OIDC_ISSUER=f"http://127.0.0.1:{port}",
        TEAMLORE_OIDC_CLIENT_ID="teamlore",
        TEAMLORE_OIDC_CLIENT_SECRET="secret",
        TEAMLORE_PASSWORD_LOGIN="0",
        TEAMLORE_WEBHOOK_HOSTS=receiver.host,
        TEAMLORE_BACKUP_FOLDER=str(tmp_path_factory.mktemp("backups")),
        TEAMLORE_WEB_WORKERS="1",
        TEAMLORE_WORKERS="1",
    )
    command = ["node", "provider.js", str(port), f"{installation.url}/accounts/sso/callback/"]
    with installation, subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as provider:
        try:
            assert any("listening" in line for line in provider.stdout)
            installation.start().keep_command_loaded()
            for group, role in [("owners", "admin"), ("staff", "reader")]:
                installation.arrange("sso", "grant", group, "--team", "default", "--role", role)
            yield installation
        finally:
            provider.terminate()


def sign_on(page, subject, name, groups, button="Go"):
    page.get_by_role("link", name="Log in with single sign-on").click()
    for label, value in [("Subject", subject), ("Name", name), ("Groups", groups)]:
        page.get_by_label(label).fill(value)
    click(page, button)
    return page


def test_groups_give_the_role_at_each_login_and_the_wanted_page_opens(visitor):
    page = sign_on(visitor("/memory/settings/tokens"), "s1", "robin", "owners staff")
    expect(page.get_by_role("link", name="Tokens")).to_have_attribute("aria-current", "page")

    again = sign_on(visitor("/"), "s1", "a new name", "staff")

    expect(again.locator(".account")).to_contain_text("robin")
    assert page.reload().status == 403


def test_the_first_admins_name_does_not_give_its_account(visitor):
    page = sign_on(visitor("/"), "s2", "admin", "staff")

    expect(page.locator(".account")).to_contain_text("admin-2")


@pytest.mark.parametrize(("button", "said"), [("Go", "None of your groups"), ("Cancel", "cancelled")])
def test_someone_turned_away_is_told_why(visitor, button, said):
    page = sign_on(visitor("/"), "s3", "stranger", "visitors", button)
    expect(page.locator("main")).to_contain_text(said)

    page.goto("/memory")

    assert "/accounts/login/" in page.url


def test_a_callback_is_of_no_use_in_another_browser(visitor):
    page, addresses = visitor("/"), []
    page.on("request", lambda request: addresses.append(request.url))
    expect(sign_on(page, "s4", "sam", "staff").locator(".account")).to_contain_text("sam")

    other = visitor(next(address for address in addresses if "/callback/?code" in address))

    expect(other.locator("main")).to_contain_text("Begin it again")


def test_no_password_works_and_the_command_line_is_the_way_back(visitor, served):
    served.run(
        "user", "create", "root", "--team=default", "--role=admin", "--superuser", "--password-stdin", stdin=PASSWORD
    )
    assert "`teamlore user login-link admin` lets you in" in served.output
    page = visitor("/admin/")
    expect(page.get_by_label("Password")).to_have_count(0)
    page.context.add_cookies([{"name": "csrftoken", "value": "x" * 32, "url": served.url}])
    form = {"username": "root", "password": PASSWORD, "csrfmiddlewaretoken": "x" * 32}
    assert page.request.post("/accounts/login/", form=form).ok
    assert "/accounts/login/" in page.goto("/memory").url

    page.goto(served.run("user", "login-link", "root").stdout.strip())
    click(page, "Log in as root")

    expect(page.locator(".account")).to_contain_text("root")


def test_a_webhook_is_added_tested_told_of_a_flag_and_deleted(visitor, served, receiver):
    page = sign_on(visitor("/memory/settings/webhooks"), "s5", "kim", "owners")
    page.get_by_label("Address").fill(receiver.url)
    click(page, "Add")
    secret = page.locator("#issued pre").inner_text()

    receiver.status = 503
    click(page, "Send a test")
    expect(page.locator("#deliveries")).to_contain_text("It answered HTTP 503")
    receiver.status, receiver.requests = 200, []
    expect(page.locator("#deliveries")).to_contain_text("delivered")
    expect(page.locator("#deliveries")).to_contain_text("failed at first")
    with Teamlore(served.url, served.first_token) as client:
        client.flag(client.add("Refunds take five days").id, "wrong")
    wait_for(lambda: len(receiver.requests) == 2)

    payloads = [standardwebhooks.Webhook(secret).verify(*request) for request in receiver.requests]
    assert [each["type"] for each in payloads] == ["webhook.test", "memory.flagged"]
    page.goto(payloads[1]["data"]["url"])
    expect(page.locator("main")).to_contain_text("Refunds take five days")
    page.goto("/memory/settings/webhooks")
    page.once("dialog", lambda dialog: dialog.accept())
    click(page, "Delete")
    expect(notices(page)).to_contain_text("Deleted the webhook")


def test_serve_makes_a_backup_whose_age_the_doctor_reports(served):
    wait_for(lambda: list(Path(served.environment["TEAMLORE_BACKUP_FOLDER"]).glob("*.zip")))

    assert "hours old, and 1 are kept" in served.run("doctor").stdout


def test_the_doctor_tells_a_mistyped_issuer(served, monkeypatch):
    assert "ok      Single sign-on" in served.run("doctor").stdout
    issuer = served.environment["TEAMLORE_OIDC_ISSUER"]
    monkeypatch.setitem(served.environment, "TEAMLORE_OIDC_ISSUER", f"{issuer}/typo")

    assert "Check TEAMLORE_OIDC_ISSUER" in served.run("doctor").stdout
