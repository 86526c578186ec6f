import re

from django.contrib.auth.models import User
from django.test import Client

from apps.browser.addresses import link
from apps.browser.marking import Piece, changes, excerpt
from apps.insights.models import Concern
from apps.memories.models import Census
from apps.memories.stats import census
from apps.teams.members import MemberRole, TeamReference, add_member, operator_of
from apps.teams.tokens import authenticate
from project.demo.filling import fill_team
from tests.support.cast import edit, listed, remember, remember_all, reread
from tests.support.documents import ingest
from tests.support.graph import state
from tests.support.people import PASSWORD, logged_in, text_of


def seen(memory):
    return f"{memory.pk}:{memory.revision}"


def undo(client, page):
    client.post(link("undo"), {"step": list(dict.fromkeys(re.findall(r'name="step" value="(.+?)"', text_of(page))))})


def test_a_bulk_verdict_passes_over_what_has_changed_and_can_be_undone(pat, agent):
    same, changed = remember_all(agent, ["Refunds take 5 days", "Shipping is free"])
    edit(agent, changed, content="Shipping is never free")

    page = pat.post(link("decide"), {"seen": [seen(same), seen(changed)], "verdict": "facts"}, follow=True)

    assert (reread(agent, same).tier, reread(agent, changed).tier) == ("facts", "proposed")
    assert "changed after it was shown" in text_of(page)
    undo(pat, page)
    assert reread(agent, same).tier == "proposed"


def test_editing_and_replacing_is_one_step_with_one_undo(pat, agent, curator):
    older, newer = remember(curator, "Refunds take 5 days", tier="facts"), remember(agent, "refunds: 3 days")

    form = {"seen": seen(newer), "verdict": f"facts {seen(older)}", "content": "Refunds take 3 days"}
    page = pat.post(link("decide"), form, follow=True)
    assert listed(curator) == ["Refunds take 3 days"]

    undo(pat, page)
    assert listed(curator) == ["refunds: 3 days", "Refunds take 5 days"]
    assert reread(curator, newer).supersedes_id is None


def test_all_matching_are_deleted_only_as_confirmed(pat, agent):
    def etag():
        return re.search(r'name="seen" value="(\w+)"', text_of(pat.get(link("confirm-deletion", all=1, tag="old"))))[1]

    remember_all(agent, [f"Note {number}" for number in range(30)], tags=["old"])
    remember(agent, "Keep me")
    earlier = etag()
    remember(agent, "One more", tags=["old"])

    assert pat.post(link("delete-memories", all=1, tag="old"), {"seen": earlier}).status_code == 409
    assert pat.post(link("delete-memories", all=1, tag="old")).status_code == 409
    assert pat.post(link("delete-memories", all=1, tag="old"), {"seen": etag()}).status_code == 302
    assert listed(agent) == ["Keep me"]


def test_a_memory_is_added_and_edited(pat, curator):
    address = pat.post(link("add-memory"), {"content": "Two\r\nlines", "new_tags": "A, b"})["Location"]
    pat.post(address.replace("?", "/save?"), {"content": "Three\r\nlines", "tags": ["a"], "expected_revision": 1})

    assert listed(curator, tags=["a"]) == ["Three\nlines"]
    assert listed(curator, tags=["b"]) == []
    assert "<del>Two</del><ins>Three</ins>" in text_of(pat.get(address))


def test_a_form_acts_in_the_team_that_it_was_shown_for(pat, admin, outsider):
    add_member(operator_of(TeamReference(team="globex")), MemberRole(username="pat", role="curator"))
    remember(outsider, "Of Globex")

    assert "Of Globex" in text_of(pat.post(link("switch-team"), {"team": outsider.team_id}, follow=True))
    assert "Of Globex" in text_of(pat.get(link("memories")))
    pat.post(link("add-memory", team=admin.team_id), {"content": "For Acme"})
    assert listed(admin) == ["For Acme"]
    assert pat.post(link("add-memory", team=0), {"content": "For nobody"}).status_code == 404


def test_without_scripts_a_refusal_gives_back_what_was_typed(pat):
    assert "Typed with care" in text_of(pat.post(link("add-memory"), {"content": "Typed with care", "kind": "a b"}))
    pat.handler.enforce_csrf_checks = True
    assert "Typed with care" in text_of(pat.post(link("add-memory"), {"content": "Typed with care"}))


def test_a_token_is_shown_once_with_its_snippet(pat):
    page = text_of(pat.post(link("create-token"), {"role": "agent", "agent_id": "bot"}))
    secret = re.search(r"tl_\w{61}", page)[0]

    assert authenticate(f"Bearer {secret}").agent == "bot"
    assert "claude mcp add --transport http teamlore http://testserver/mcp" in page
    assert secret not in text_of(pat.get(link("tokens")))


def test_a_password_is_changed(pat):
    pat.post(
        link("password"), {"old_password": PASSWORD, "new_password1": "a new phrase", "new_password2": "a new phrase"}
    )

    assert User.objects.get().check_password("a new phrase")
    assert Client().post(link("login"), {"username": "pat", "password": "a new phrase"})["Location"] == "/memory"


def test_a_large_teams_counts_are_kept_and_refreshed_after_a_change(agent, monkeypatch):
    monkeypatch.setattr(census, "LARGE_TEAM", 2)
    remember_all(agent, ["One", "Two"], tags=["a"])
    assert census.read_census(agent).total == 2
    remember(agent, "Three", tags=["b"])
    assert census.tags_in_use(agent) == ["a"]

    Census.objects.update(taken_at="2020-01-01T00:00Z")
    census.refresh_censuses()

    assert (census.read_census(agent).total, census.tags_in_use(agent)) == (3, ["a", "b"])


def test_the_demo_leaves_no_page_empty(pat):
    fill_team(operator_of(TeamReference(team="acme")))

    for name in ("memories", "review", "agents", "end-users", "documents", "graph", "feedback", "runs", "recalls"):
        assert 'class="empty"' not in text_of(pat.get(link(name))), name
    for part in ("gift cards", "rated helpful", "is failing", *Concern.labels):
        assert part in text_of(pat.get(link("insights")))


def test_an_excerpt_begins_near_the_first_match():
    pieces = excerpt("Filler. " * 200 + "Refunded at once.", "refunds")

    assert Piece("Refunded", "mark") in pieces
    assert sum(len(piece.text) for piece in pieces) < 120


def test_a_change_is_shown_word_by_word():
    assert changes("in 5 days", "in 30 days") == [Piece("in "), Piece("5", "del"), Piece("30", "ins"), Piece(" days")]


def test_a_promotion_that_ended_a_chunk_is_undone(pat, agent, curator):
    [chunk] = ingest(curator, "returns.md", "Returns cost 5 euros", tier="facts").chunks()
    proposal = remember(agent, "Returns are free", supersedes=chunk.pk)

    undo(pat, pat.post(link("decide"), {"seen": seen(proposal), "verdict": "facts"}, follow=True))

    assert listed(curator, tiers=["facts"]) == ["Returns cost 5 euros"]


def test_a_form_of_settings_that_have_changed_since_is_refused(pat, admin):
    logged_in("kim", "acme", "reader")
    entity = state(admin, "Acme", "sells", "Tents", agent_id="bot").source_id
    upkeep = {"run_retention_days": 900}
    forms = [
        (link("agent", agent="bot"), link("configure-agent"), {"agent": "bot", "tags": "public"}),
        (link("upkeep"), link("save-upkeep"), upkeep),
        (link("entity", entity), link("edit-entity", entity), {"name": "Apex"}),
        (link("members"), link("change-member"), {"username": "kim", "role": "admin"}),
    ]

    for page, address, form in forms:
        shown = {"seen": re.search(r'name="seen" value="(\w+)"', text_of(pat.get(page)))[1]}
        assert [pat.post(address, form | shown).status_code for _ in range(2)] == [302, 409], address
