import pytest

from apps.browser.addresses import link
from apps.memories.models import Memory
from tests.support.cast import remember, reread
from tests.support.context import contents
from tests.support.documents import ingest
from tests.support.people import logged_in, text_of


@pytest.fixture
def pat(db):
    return logged_in("pat", "acme", "curator")


@pytest.mark.parametrize("page", ["memories", "review", "documents"])
def test_a_list_is_filtered_by_a_project_or_to_the_team_wide(pat, agent, in_shop, in_blog, page):
    words = {"Shopping": in_shop, "Blogging": in_blog, "Everywhere": agent}
    for word, actor in words.items():
        remember(actor, word)
        ingest(actor, f"{word}.md", word)

    def shown(project):
        text = text_of(pat.get(link(page, project=project)))
        rows = text[text.index('<ul class="list">') :].partition("</ul>")[0]
        return [word for word in words if word in rows]

    assert shown(None) == list(words)
    assert shown(in_shop.project) == ["Shopping"]
    assert shown(" ") == ["Everywhere"]


def test_review_stays_in_its_project_after_a_decision(pat, in_shop):
    form = {"seen": f"{remember(in_shop, 'Shopping').pk}:1", "verdict": "facts", "project": in_shop.project}

    assert "project=github.com%2Facme%2Fshop" in pat.post(link("decide"), form).url


def test_a_rule_is_added_to_a_project_and_moved(pat, agent):
    pat.post(link("add-memory"), {"content": "Use cents", "project": " shop ", "new_paths": "src/\r\n\r\n*.sql"})
    memory = Memory.objects.get()
    assert memory.project == "shop"
    assert memory.paths == ["src/", "*.sql"]

    pat.post(link("move-memory", memory.pk), {"project": "", "expected_revision": 1})
    assert reread(agent, memory).project == ""


def test_the_preview_works_in_a_project_with_files(pat, in_shop, in_blog):
    for actor in (in_shop, in_blog):
        remember(actor, f"A rule of {actor.project[-4:]}", paths=["*.py"], agent_id="a")

    page = text_of(pat.get(link("agent-context", agent="a", task="ok", project=in_shop.project, new_paths="a.py")))

    assert "A rule of shop" in page
    assert "A rule of blog" not in page


def test_a_section_is_pinned_on_its_documents_page(pat, curator):
    document = ingest(curator, "guide.md", "# Build\n\nRun make.\n\n# Release\n\nTag it.", tier="facts")

    pat.post(link("pin-document", document.pk), {"section": ["Build"], "pinned": "true"})

    assert ["make" in each for each in contents(curator, "thanks")] == [True]
    assert "Unpin the section" in text_of(pat.get(link("document", document.pk)))
