"""axe-core finds no serious fault on any page."""

from pathlib import Path

from playwright.sync_api import expect

from tests.chromium.browsing import click, log_in, notices, press, question
from tests.support.oauth import CALLBACK, Assistant

AXE = (Path(__file__).parent.parent / "vendor/axe-core/axe.min.js").read_text()
SERIOUS_FAULTS = """async (options) => (await axe.run({...options, resultTypes: ["violations"]})).violations
    .filter((fault) => ["serious", "critical"].includes(fault.impact))
    .map((fault) => `${fault.id}: ${fault.nodes[0].html.slice(0, 150)} ${fault.nodes[0].any[0]?.message}`)"""
#: Django's admin fades from one scheme's colours to the other's.
FINISH_TRANSITIONS = "document.getAnimations().forEach((each) => each instanceof CSSTransition && each.finish())"
#: The dark scheme changes only colours, so only the rules about those are run again.
AXE_OPTIONS = {"light": {}, "dark": {"runOnly": ["color-contrast", "link-in-text-block"]}}
PLAIN = """
    /memory /memory?q=refund /memory?tag=support /memory/new /memory/delete?all=1&tag=support /memory/review
    /memory/agents /memory/agents/context?agent=support-bot&task=refund /memory/documents /memory/graph?q=tents
    /memory/agents/semantic/version?agent=support-bot&revision=1 /memory/feedback /memory/runs /memory/stats
    /memory/feedback/records?use_case_id=wholesale-leads&status=not_fit /memory/runs/run?run_id=deploy-0977
    /memory/runs/revert?run_id=deploy-0977 /memory/settings /memory/settings/tokens /memory/settings/audit
    /memory/settings/upkeep?dry_run=1 /memory/settings/password /memory/runs/run /accounts/join/
    /memory/end-users /memory/end-users/memories?end_user=customer-1042
    /memory/end-users/activity?end_user=customer-1042 /memory/end-users/context?end_user=customer-1042&task=tent
    /memory/settings/webhooks /memory/settings/connections /memory/insights /memory/recalls /memory/checks
    /memory/pins /memory/settings/policy /admin/ /admin/memories/memory/ /admin/documents/document/ /admin/auth/user/
"""
TABS = [
    f"/memory/agents/{tab}?agent=support-bot" for tab in ("memories", "keys", "conversations", "semantic", "revert")
]
#: A page, and the link on it to one that has an id.
LINKED = [
    ("/memory?tier=canonical", ".text"),
    ("/memory/documents", ".text"),
    ("/memory/graph", ".chips a"),
    ("/memory/feedback/records?use_case_id=wholesale-leads", ".text"),
    ("/memory/insights", ".groups .text"),
    ("/memory/recalls?helped=false", ".text"),
    ("/memory/checks", ".text"),
    ("/admin/memories/memory/", ".field-text a"),
]


def test_no_page_has_a_serious_fault_in_light_or_dark(visitor, demo):
    page, faults = visitor("/", bypass_csp=True), {}  # axe writes styles of its own.

    def check():
        page.evaluate(AXE)
        for scheme, options in AXE_OPTIONS.items():
            page.emulate_media(color_scheme=scheme)
            page.evaluate(FINISH_TRANSITIONS)
            for fault in page.evaluate(SERIOUS_FAULTS, options):
                faults.setdefault(fault, (scheme, page.url))

    check()
    log_in(page, demo.name)
    for address in [*PLAIN.split(), *TABS]:
        page.goto(address)
        check()
    client = page.request.post("/oauth/register", data={"redirect_uris": [CALLBACK]}).json()
    page.goto(Assistant(client["client_id"]).address(resource=None))
    expect(page.get_by_label("Only read", exact=True)).to_be_checked()
    check()
    for address, link in LINKED:
        page.goto(address)
        page.goto(page.locator(link).first.get_attribute("href"))
        check()

    page.goto("/memory/review")
    press(page, "x")
    check()
    press(page, "2")
    expect(notices(page)).to_contain_text("Promoted")
    check()
    page.goto("/memory/agents/semantic?agent=support-bot")
    page.get_by_label("Key").fill("a..b")
    click(page, "Save")
    expect(page.locator("#field-problem")).to_be_visible()
    check()
    page.get_by_label("Key").fill(page.locator(".tree a").first.inner_text())
    click(page, "Save")
    expect(question(page)).to_be_visible()
    check()

    assert faults == {}
