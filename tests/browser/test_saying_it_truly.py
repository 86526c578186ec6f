"""Pages say what has happened, and not what was hoped for."""

from apps.browser.addresses import link
from tests.browser.test_actions import undo
from tests.browser.test_consequences import fields_in
from tests.runs.test_pending_work import queue_run
from tests.runs.test_undoing import count
from tests.support.cast import remember
from tests.support.people import text_of


def revert(client, run_id):
    address = link("preview-revert", run_id=run_id)
    form = {"run_id": run_id, "seen": fields_in(client.get(address), "seen"), "back": address}
    return client.post(link("revert"), form, follow=True)


def test_a_reverts_preview_shows_the_value_that_will_return(pat, agent):
    count(agent)
    count(agent, run_id="bad")

    assert "<del>2</del><ins>1</ins>" in text_of(pat.get(link("preview-revert", run_id="bad")))


def test_a_runs_page_says_who_reverted_it_until_that_is_undone(pat, agent):
    count(agent)
    count(agent, run_id="bad")
    remember(agent, "Invented", run_id="bad")

    after = revert(pat, "bad")

    assert "Stays" not in text_of(after)
    assert "Nothing is left to revert" in text_of(after)
    assert "Reverted by user:pat, <time" in text_of(pat.get(link("run", run_id="bad")))
    assert ": 2 memories that it wrote" in text_of(pat.get(link("run", run_id="bad")))
    undo(pat, after)
    assert "Reverted by" not in text_of(pat.get(link("run", run_id="bad")))


def test_a_run_that_was_reverted_while_it_waited_says_so_and_offers_no_retry(pat, agent):
    queue_run(agent)

    revert(pat, "bad")

    page = text_of(pat.get(link("run", run_id="bad")))
    assert "reverted by user:pat on" in page
    assert "Retry" not in page
