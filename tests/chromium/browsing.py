"""Steps that the tests in a real browser share."""

import secrets
from dataclasses import dataclass, field

from playwright.sync_api import expect
from teamlore import Teamlore

from tests.support.installation import Installation, wait_for
from tests.support.people import PASSWORD


@dataclass
class People:
    """A team on the running server, with an admin who logs in."""

    served: Installation
    name: str
    cookies: list = field(default_factory=list)

    @classmethod
    def new(cls, served, *options):
        people = cls(served, secrets.token_hex(4))
        people.add_user(people.name, "admin", "--staff", *options)
        return people

    def add_user(self, name, role, *options):
        arguments = [f"--team={self.name}", f"--role={role}", "--password-stdin", *options]
        self.served.arrange("user", "create", name, *arguments, stdin=PASSWORD)

    def client(self, role):
        return Teamlore(self.served.url, self.served.api(self.name, role).token)


def log_in(page, name, password=PASSWORD):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password)
    page.keyboard.press("Enter")
    expect(page.locator(".account")).to_contain_text(name)


def settle(page):
    expect(page.locator(".htmx-request")).to_have_count(0)


def press(page, key):
    settle(page)
    page.keyboard.press(key)


def click(place, name):
    place.get_by_role("button", name=name).click()


def notices(page):
    return page.locator("#notices")


def question(page):
    return page.locator("#question:modal")


def embedded(client):
    wait_for(lambda: not client.stats().pending)
