import pytest
from django.contrib.auth.models import User
from django.db import IntegrityError

from apps.core.database import fetch
from apps.core.errors import Conflict, Forbidden, Invalid
from apps.core.masking import mask_error
from apps.index import hnsw
from apps.index.models import Space
from apps.notifications.webhooks import NewWebhook, add_webhook
from apps.teams.directory import TeamName, create_team, list_teams, rename_team
from apps.teams.models import Team
from apps.teams.single_sign_on import GroupRole, grant
from apps.upkeep.team_deletion import count_contents, delete_team
from tests.isolation.rows import all_rows
from tests.isolation.world import build_world
from tests.support.cast import embed_all, found, graphql, remember
from tests.support.people import logged_in, text_of

TEAMS = "/admin/teams/team/"


def test_a_renamed_team_keeps_its_tokens(admin, agent):
    rename_team(admin, TeamName(name="Acme Ltd"))

    assert graphql(agent, "{ viewer { team } }") == {"team": "Acme Ltd"}


@pytest.mark.parametrize(
    ("name", "refusal"), [("globex", Conflict), ("Globex", Conflict), ("globex ", Invalid), ("", Invalid)]
)
def test_a_name_that_is_taken_or_mistyped_is_refused(admin, outsider, name, refusal):
    with pytest.raises(refusal):
        create_team(TeamName(name=name))
    with pytest.raises(refusal):
        rename_team(admin, TeamName(name=name))

    assert [team.name for team in list_teams()] == ["acme", "globex"]


@pytest.mark.django_db(transaction=True)
def test_a_deleted_team_leaves_no_row_or_index_and_spares_others(outsider, request, monkeypatch, settings):
    remember(outsider, "Refunds take five days")
    embed_all()
    before = all_rows()
    admin = request.getfixturevalue("admin")
    build_world(admin)
    grant(admin, GroupRole(group="staff", role="reader"))
    settings.TEAMLORE_WEBHOOK_HOSTS = ["127.0.0.1:1"]
    add_webhook(admin, NewWebhook(url="http://127.0.0.1:1", events=["review.waiting"]))
    remember(admin, "Waits for its digest")
    monkeypatch.setattr(hnsw, "WORTHWHILE_SIZE", 1)
    hnsw.ensure_index(space := Space.objects.get(team=admin.team_id))
    assert hnsw.has_index(space)
    assert all(count_contents(admin).values())

    delete_team(admin)

    assert User.objects.get().delete()[0] == 1
    assert all_rows() == before
    assert fetch("SELECT FROM pg_indexes WHERE indexname = %s", [hnsw.index_name(space)]) == []
    assert found(outsider, "refunds") == ["Refunds take five days"]


@pytest.mark.django_db(transaction=True)
def test_a_write_that_outlives_its_team_is_told_so(admin, agent):
    delete_team(admin)

    with pytest.raises(IntegrityError) as failure:
        remember(agent, "Too late")

    assert mask_error(failure.value).code == "UNAUTHENTICATED"


def test_a_curator_neither_renames_nor_deletes(curator):
    with pytest.raises(Forbidden):
        rename_team(curator, TeamName(name="mine"))
    with pytest.raises(Forbidden):
        delete_team(curator)


def test_in_the_admin_only_a_superuser_manages_teams(agent):
    remember(agent, "Refunds take five days")
    root, staff = logged_in("root", "ops", "admin", superuser=True), logged_in("kim", "acme", "admin", staff=True)
    acme = f"{TEAMS}{agent.team_id}"

    for address in (f"{TEAMS}add/", f"{acme}/change/", f"{acme}/delete/"):
        assert staff.post(address, {"name": "mine", "post": "yes"}).status_code == 403
    assert root.post(f"{TEAMS}add/", {"name": "new"}).status_code == 302
    assert "already" in text_of(root.post(f"{acme}/change/", {"name": "new"}))
    assert root.post(f"{acme}/change/", {"name": "old"}).status_code == 302
    assert "old (memories: 1, " in text_of(root.get(f"{acme}/delete/"))
    assert root.post(f"{acme}/delete/", {"post": "yes"}).status_code == 302

    assert sorted(Team.objects.values_list("name", flat=True)) == ["new", "ops"]
