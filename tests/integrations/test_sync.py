import json
import secrets
import subprocess

import pytest
from teamlore.folders import Folder
from teamlore.syncing import Sync

from tests.support.git import Checkout
from tests.support.installation import TEAMLORE

BUILD = "# Build\n\n" + "".join(f"Step {number} of the build runs make.\n" for number in range(20))
FILES = {"docs/build.md": BUILD, "docs/deploy.md": "Deploy on Tuesdays.", "docs/style.md": "Use tabs."}
DOCUMENTS = "{ documents(first: 99) { edges { node { id name tier project chunks { edges { node { id } } } } } } }"


@pytest.fixture
def shop(tmp_path):
    checkout = Checkout(tmp_path / "shop", f"git@github.com:acme/{secrets.token_hex(4)}.git")
    checkout.commit(FILES, year=2021)
    return checkout


@pytest.fixture
def project(team, shop):
    return team.for_project(Folder(shop.path).origin)


@pytest.fixture
def sync(shop, environment):
    def run(*options, status=0, folder="docs"):
        command = [TEAMLORE, "sync", folder, "--json", *options]
        done = subprocess.run(command, cwd=shop.path, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stdout + done.stderr
        outcomes = json.loads(done.stdout)["outcomes"]
        return {each["name"]: each["error"] or each["change"] for each in outcomes if each["change"] != "unchanged"}

    return run


def documents(project):
    return {edge["node"]["name"]: edge["node"] for edge in project.graphql(DOCUMENTS)["documents"]["edges"]}


def texts(project):
    return {each.source: each for each in project.memories(first=99, project=project.project).items}


def test_documents_follow_an_edit_a_rename_and_a_deletion(shop, project, sync):
    assert sync("--dry-run") == dict.fromkeys(FILES, "add")
    assert documents(project) == {}
    assert sync() == dict.fromkeys(FILES, "add")
    assert sync() == {}
    assert texts(project)["docs/deploy.md"].occurred_at.year == 2021
    before = documents(project)["docs/build.md"]
    project.graphql("mutation($id: ID!) { promoteDocument(id: $id, tier: CANONICAL) { id } }", id=before["id"])

    shop.git("mv", "docs/build.md", "docs/building.md")
    shop.git("rm", "docs/style.md")
    shop.commit({"docs/deploy.md": "Deploy on Mondays."}, year=2023)

    assert sync() == {"docs/building.md": "rename", "docs/deploy.md": "replace", "docs/style.md": "remove"}
    assert documents(project)["docs/building.md"] == before | {"name": "docs/building.md", "tier": "CANONICAL"}
    assert texts(project).keys() == {"docs/building.md", "docs/deploy.md"}
    assert texts(project)["docs/deploy.md"].content == "Deploy on Mondays."
    assert texts(project)["docs/deploy.md"].occurred_at.year == 2023
    assert project.search("building", mode="keyword")[0].memory.source == "docs/building.md"


def test_a_file_that_is_renamed_and_edited_keeps_its_tier_and_its_pin(shop, project, sync):
    sync("--tier", "canonical")
    project.pin_document(documents(project)["docs/build.md"]["id"], "Build")

    shop.git("mv", "docs/build.md", "docs/building.md")
    shop.commit({"docs/building.md": f"{BUILD}Then rest.\n"})

    assert sync() == {"docs/building.md": "rename"}
    assert [each.tier for each in project.context("thanks").memories] == ["canonical"]
    assert "Then rest." in project.context("thanks").text


def test_an_interrupted_sync_is_finished_by_the_next(shop, project, sync):
    def interrupt(progress):
        if progress.startswith("Uploading 2"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        Sync(project, Folder(shop.path / "docs"), on_progress=interrupt).run()

    assert sync() == {"docs/deploy.md": "add", "docs/style.md": "add"}
    assert texts(project).keys() == FILES.keys()


def test_removing_more_than_half_takes_a_yes_and_spares_what_it_did_not_add(shop, project, sync):
    shop.commit({"notes/a.md": "Of another folder."})
    sync()
    sync(folder="notes")
    project.upload_text("docs/by-hand.md", "Uploaded by hand.")
    for name in FILES:
        (shop.path / name).unlink()

    sync(status=1)
    assert len(documents(project)) == 5
    assert sync("--yes") == dict.fromkeys(FILES, "remove") | {"docs/by-hand.md": "left"}
    assert documents(project).keys() == {"notes/a.md", "docs/by-hand.md"}


def test_a_file_that_cannot_be_read_keeps_its_version_and_the_rest_go_on(shop, project, sync):
    shop.commit({"docs/prices.csv": "item,price\ntea,3\n"})
    sync()
    broken = {"docs/deploy.md": b"caf\xe9 \x00\x81", "docs/prices.csv": "item,price", "docs/terms.pdf": "Not a PDF"}
    shop.commit({**broken, "docs/style.md": "Use spaces.", "docs/todo.md": ""})

    outcomes = sync(status=1)

    assert outcomes.pop("docs/style.md") == "replace"
    assert outcomes.keys() == broken.keys()
    assert all(error.endswith(".") for error in outcomes.values())
    assert texts(project)["docs/deploy.md"].content == "Deploy on Tuesdays."
    assert "tea" in texts(project)["docs/prices.csv"].content


def test_an_agents_sync_leaves_curated_documents_alone_and_says_so(shop, project, served, team_name, sync):
    sync("--tier", "facts")
    agent = served.api(team_name, "agent").token
    shop.git("rm", "docs/style.md")
    shop.commit({"docs/deploy.md": "Deploy whenever."})

    outcomes = sync("--token", agent, status=1)

    assert ["curator" in outcomes[name] for name in ("docs/deploy.md", "docs/style.md")] == [True, True]
    assert texts(project).keys() == FILES.keys()


def test_a_rejected_document_stays_out_when_its_file_changes(shop, project, sync):
    sync()
    project.graphql(
        "mutation($id: ID!) { rejectDocument(id: $id) { id } }", id=documents(project)["docs/style.md"]["id"]
    )
    shop.commit({"docs/style.md": "Use spaces."})

    assert sync() == {"docs/style.md": "rejected"}
    assert "docs/style.md" not in texts(project)


def test_the_documents_of_a_renamed_folder_follow_it(shop, project, sync):
    sync("--tier", "facts")
    shop.git("mv", "docs", "handbook")
    shop.commit()
    names = [name.replace("docs", "handbook") for name in FILES]

    assert sync(folder="handbook") == dict.fromkeys(names, "rename")
    assert {name: each["tier"] for name, each in documents(project).items()} == dict.fromkeys(names, "FACTS")

    shop.git("rm", "-r", "handbook")
    assert sync("--yes", folder="handbook") == dict.fromkeys(names, "remove")


def test_a_new_tier_is_in_the_plan_and_a_document_without_a_file_is_named(project, sync):
    sync()
    project.upload_text("docs/by-hand.md", "Uploaded by hand.")

    assert sync("--tier", "facts", "--dry-run") == dict.fromkeys(FILES, "relabel") | {"docs/by-hand.md": "left"}
