import pytest

from apps.core.errors import Invalid
from apps.memories.inputs import Pinning
from apps.memories.review.promoting import pin
from tests.support.cast import edit, remember, store
from tests.support.context import contents, context

CENTS = "Amounts are whole cents, never floats."


@pytest.mark.parametrize(
    ("patterns", "path", "is_told"),
    [
        (["src/billing/"], "src/billing/tax/vat.py", True),
        (["src/billing/"], "src/billing.py", False),
        (["app/[id]/page.tsx"], "app/[id]/page.tsx", True),
        (["*.[ch]"], "main.c", True),
        (["*.sql"], "db/2024/seed.sql", True),
        (["/setup.py"], "vendor/setup.py", False),
        (["./src/**/*.py"], ".\\src\\a\\b.py", True),
        (["src/", "!*.md"], "src/README.md", False),
        (["pages/\\[id\\].tsx"], "pages/[id].tsx", True),
    ],
)
def test_patterns_read_as_in_a_gitignore(agent, patterns, path, is_told):
    remember(agent, CENTS, paths=patterns)

    assert (CENTS in contents(agent, "go on", paths=[path])) == is_told


@pytest.mark.parametrize(
    "task",
    [
        "Rename the helper in src/billing/vat.py.",
        "Tidy up `src/billing`",
        "look at @src/billing/vat.py:12",
        'File "/home/dev/shop/src/billing/vat.py", line 3',
    ],
)
def test_a_task_that_names_such_a_file_is_told_the_rule(agent, task):
    remember(agent, CENTS, paths=["src/billing/"])

    assert contents(agent, task) == [CENTS]


def test_a_rule_comes_after_the_pins_and_before_the_rest(curator):
    remember(curator, "Refunds take five days.", tier="facts")
    remember(curator, CENTS, paths=["refunds.py"])
    pin(curator, Pinning(id=remember(curator, "Never push on a Friday.", tier="facts").pk))

    assert contents(curator, paths=["refunds.py"]) == ["Never push on a Friday.", CENTS, "Refunds take five days."]


def test_a_note_that_names_the_tasks_file_is_told_and_its_namesakes_is_not(agent):
    remember(agent, "api/models.py is generated, so edit the schema instead.")
    remember(agent, "web/models.py is written by hand.")

    told = context(agent, "go on", paths=["src/api/models.py"], min_chance=1)

    assert [each.content for each in told.memories] == ["api/models.py is generated, so edit the schema instead."]


def test_a_rule_obeys_projects_scopes_and_trust(in_shop, in_blog, brand_a, for_ann, for_bob):
    remember(in_shop, CENTS, paths=["*.py"])
    remember(for_ann.working_in(in_shop.project), "Ann likes tabs.", paths=["*.py"])

    assert contents(for_bob, "ok", paths=["a.py"]) == [CENTS]
    assert contents(in_blog, "ok", paths=["a.py"]) == []
    assert contents(brand_a, "ok", paths=["a.py"]) == []
    assert contents(in_shop, "ok", paths=["a.py"], curated_only=True) == []


def test_the_same_rule_for_other_files_holds_for_both_or_says_that_it_does_not(agent, curator):
    remember(agent, CENTS, paths=["a/"])
    assert remember(agent, CENTS, paths=["b/"]).paths == ["a/", "b/"]

    remember(curator, CENTS, tier="facts")
    assert "paths stay as they are" in store(agent, CENTS, paths=["c/"]).warning


def test_an_edit_takes_the_paths_away(agent):
    edit(agent, remember(agent, CENTS, paths=["*.py"]), paths=[])

    assert contents(agent, "ok", paths=["a.py"]) == []


@pytest.mark.parametrize(
    "patterns",
    [[""], ["# note"], ["../other/"], ["src\\billing"], ["!*.md"], ["a\nb"], ["[z-a]"], ["*.{ts,tsx}"], ["a.py, b.py"]],
)
def test_a_pattern_that_could_never_match_is_refused(agent, patterns):
    with pytest.raises(Invalid, match="paths"):
        remember(agent, CENTS, paths=patterns)
