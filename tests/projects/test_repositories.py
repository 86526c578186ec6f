"""What the client reads from git and from a folder."""

import os

import pytest
from teamlore.folders import ENDINGS, Folder, split_by_name
from teamlore.repository import Repository, project_of_remote

from apps.documents.formats import FORMATS
from tests.support.git import Checkout


@pytest.mark.parametrize(
    ("address", "name"),
    [
        ("git@github.com:acme/shop.git", "github.com/acme/shop"),
        ("https://GitHub.com/acme/shop/", "github.com/acme/shop"),
        ("https://ci:p@ss/word@github.com/acme/shop.git?token=1", "github.com/acme/shop"),
        ("ssh://git@ssh.github.com:443/acme/shop.git", "github.com/acme/shop"),
        ("git://git.example.com:9418/group/sub/shop.git/", "git.example.com/group/sub/shop"),
        ("git@ssh.dev.azure.com:v3/acme/My%20Shop/api", "dev.azure.com/acme/My Shop/api"),
        ("https://acme@dev.azure.com/acme/My%20Shop/_git/api", "dev.azure.com/acme/My Shop/api"),
        ("https://git.example.com/scm/acme/shop.git", "git.example.com/acme/shop"),
        ("/srv/git/shop.git", "shop"),
        ("file:///srv/shop/.git", "shop"),
        ("C:\\repos\\shop", "shop"),
    ],
)
def test_every_form_of_an_address_gives_one_name_without_credentials(address, name):
    assert project_of_remote(address) == name


@pytest.mark.parametrize(("remote", "name"), [("git@github.com:acme/shop.git", "github.com/acme/shop"), (None, "shop")])
def test_a_subfolder_and_a_worktree_are_in_the_same_project(tmp_path, remote, name):
    checkout = Checkout(tmp_path / "shop", remote)
    checkout.commit({"src/a.py": ""})
    checkout.git("worktree", "add", tmp_path / "fix")

    assert {Repository.containing(tmp_path / each).project for each in ("shop", "shop/src", "fix/new")} == {name}
    assert Repository.containing(tmp_path) is None


def test_a_sync_takes_the_endings_that_documents_have():
    assert set(ENDINGS) == FORMATS.keys()


def test_what_is_ignored_excluded_or_linked_is_left_out(tmp_path):
    checkout = Checkout(tmp_path / "shop")
    names = ["a.MD", "a.py", "~$a.docx", "built.md", "drafts/b.md", "old/c.md", "é [1].md"]
    checkout.commit({".gitignore": "built.md", "README.md": "-", **{f"docs/{name}": "-" for name in names}})
    checkout.write("docs/untracked.md", "-")
    (tmp_path / "private.md").write_text("-")
    (checkout.path / "docs/link.md").symlink_to(tmp_path / "private.md")
    (checkout.path / "docs/linked").symlink_to(tmp_path)

    files = Folder(checkout.path / "docs").files(["/drafts", "./docs/old/"])

    assert [file.name for file in files] == ["docs/a.MD", "docs/untracked.md", "docs/é [1].md"]


def test_a_file_is_dated_by_its_last_commit_unless_it_differs_from_that(tmp_path):
    checkout = Checkout(tmp_path)
    checkout.commit({"old.md": "Old", "edited.md": "One", "changed.md": "Two"}, year=2021)
    checkout.commit({"edited.md": "Three"}, year=2023)
    checkout.write("changed.md", "Four")
    os.utime(tmp_path / "changed.md", (1.75e9, 1.75e9))

    years = {file.name: file.occurred_at.year for file in Folder(tmp_path).files()}

    assert years == {"old.md": 2021, "edited.md": 2023, "changed.md": 2025}


def test_a_files_former_names_follow_a_chain_of_renames(tmp_path):
    checkout = Checkout(tmp_path)
    checkout.commit({"a.md": "Text"})
    checkout.git("mv", "a.md", "b.md")
    checkout.commit()
    checkout.git("mv", "b.md", "c.md")

    assert [file.former_names for file in Folder(tmp_path).files()] == [["b.md", "a.md"]]


def test_a_name_that_no_document_can_have_is_set_apart(tmp_path):
    for name in [b"caf\xe9.md", "é.md".encode(), "e\u0301.md".encode(), b".hidden.md"]:
        (tmp_path / os.fsdecode(name)).write_text("-")

    named, others = split_by_name(Folder(tmp_path).files())

    assert len(named) == 1
    assert [bool(file.problem) for file in others] == [True, True]
