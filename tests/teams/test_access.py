from datetime import timedelta

import pytest
from django.db.models import Q
from django.utils import timezone

from apps.core.actor import Role
from apps.core.database import fetch
from apps.core.errors import Conflict, Forbidden, Invalid, Unauthenticated
from apps.memories.models import Memory
from apps.teams.agents import AgentSettings, configure_agent
from apps.teams.members import MemberReference, MemberRole, NewUser, change_role, create_user, remove_member
from apps.teams.models import Token
from apps.teams.tokens import NewToken, TokenReference, authenticate, create_token, revoke_token
from tests.support.cast import bearer, cast_member, listed, remember, tables_holding


def test_a_tokens_secret_is_in_no_table(admin):
    secret = create_token(admin, NewToken(role=Role.AGENT)).secret

    assert authenticate(f"Bearer {secret}").role == Role.AGENT
    assert tables_holding(secret.rpartition("_")[2]) == []


@pytest.mark.parametrize("header", ["", "Bearer", "Basic abc", "Bearer tl_{prefix}_" + "0" * 48, "Bearer é"])
def test_a_wrong_header_is_unauthenticated(agent, header):
    with pytest.raises(Unauthenticated):
        authenticate(header.format(prefix=agent.token))


def test_a_revoked_token_stops_at_once(admin, agent):
    revoke_token(admin, TokenReference(id=agent.token))

    with pytest.raises(Unauthenticated, match="revoked"):
        authenticate(bearer(agent)["Authorization"])


def test_an_expired_token_stops(agent):
    Token.objects.update(expires_at=timezone.now() - timedelta(seconds=1))

    with pytest.raises(Unauthenticated, match="expired"):
        authenticate(bearer(agent)["Authorization"])


def test_only_an_unlimited_admin_makes_tokens(curator):
    for actor in (curator, cast_member("acme", Role.ADMIN, tags=["brand-a"])):
        with pytest.raises(Forbidden):
            create_token(actor, NewToken(role=Role.READER))


@pytest.mark.parametrize(("token_tags", "seen"), [(["b", "c"], ["b"]), (["c"], []), (None, ["b", "a"])])
def test_a_tokens_and_its_agents_limits_both_hold(admin, token_tags, seen):
    configure_agent(admin, AgentSettings(agent_id="bot", allowed_tags=["a", "b"]))
    for tag in "abc":
        remember(admin, tag, tags=[tag])

    assert listed(cast_member("acme", Role.AGENT, agent_id="bot", tags=token_tags)) == seen


def test_the_last_admin_stays(admin):
    create_user(admin, NewUser(username="owner", role=Role.ADMIN, password="a long phrase"))

    with pytest.raises(Conflict):
        remove_member(admin, MemberReference(username="owner"))
    with pytest.raises(Conflict):
        change_role(admin, MemberRole(username="owner", role=Role.READER))


def test_a_team_admin_makes_no_superuser_and_no_weak_password(admin):
    with pytest.raises(Forbidden):
        create_user(admin, NewUser(username="root", role=Role.ADMIN, password="a long phrase", superuser=True))
    with pytest.raises(Invalid, match="too short"):
        create_user(admin, NewUser(username="weak", role=Role.READER, password="abc"))


def test_a_scopes_three_forms_agree(admin, outsider):
    for actor in (admin, outsider):
        for tags in ([], ["a"], ["b"], ["a", "b"]):
            remember(actor, "A note", tags=tags)

    for limit, count in [(None, 4), (["a"], 2), (["a", "b"], 3), ([], 0)]:
        scope = admin.scope.limited_to(limit)
        where, params = scope.sql(Memory, Q())
        admitted = {memory.pk for memory in Memory.objects.all() if scope.admits(memory)}

        assert len(admitted) == count
        assert {memory.pk for memory in Memory.objects.filter(scope.filter(Memory))} == admitted
        assert {pk for (pk,) in fetch(f"SELECT id FROM memories_memory WHERE {where}", params)} == admitted
