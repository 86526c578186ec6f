"""That the manual keeps up with the code."""

import re

import pytest

from tests.support.manual import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def anchors_of(page):
    headings = re.findall("^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_of(target), (path, anchor)


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()

    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_sites_navigation_has_every_page():
    navigation = re.findall(r"[\w-]+\.md", (ROOT / "mkdocs.yml").read_text())

    assert sorted(navigation) == sorted(page.name for page in ROOT.glob("docs/*.md"))


def test_every_setting_is_documented():
    read = set(re.findall(r'"(TEAMLORE_\w+)"', (ROOT / "project/settings.py").read_text()))
    documented = set(re.findall(r"TEAMLORE_\w+", "".join(page.read_text() for page in PAGES)))

    assert read - documented == set()


def test_the_worked_example_quotes_the_code():
    steps = re.findall(r"`([\w/]+\.py)`[^*]*?```python\n(.*?)```", (ROOT / "CONTRIBUTING.md").read_text(), re.DOTALL)

    assert len(steps) == 6
    for path, example in steps:
        source = {line.strip() for line in (ROOT / path).read_text().splitlines()}
        assert {line.strip() for line in example.splitlines()} - source <= {"..."}, path
