"""Take the manual's screenshots from the example team: make screenshots"""

from playwright.sync_api import sync_playwright

from tests.support.chromium import launch
from tests.support.installation import Installation, wait_for
from tests.support.manual import ROOT

PASSWORD = "only for this picture"
UNFINISHED = "SELECT FROM index_embeddingjob UNION ALL SELECT FROM runs_run WHERE due_at IS NOT NULL"


def main():
    with Installation() as installation, sync_playwright() as playwright:
        installation.start().arrange("demo")
        installation.arrange(
            "user", "create", "curator", "--team=demo", "--role=curator", "--password-stdin", stdin=PASSWORD
        )
        wait_for(lambda: not installation.sql(UNFINISHED))
        page = launch(playwright).new_page(base_url=installation.url, viewport={"width": 1280, "height": 860})
        page.goto("/memory/review")
        page.get_by_label("Username").fill("curator")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="within 3 business days").first.click()
        page.wait_for_load_state("networkidle")
        page.screenshot(path=ROOT / "docs/review.png")
        page.goto("/memory/insights")
        page.screenshot(path=ROOT / "docs/insights.png")


if __name__ == "__main__":
    main()
