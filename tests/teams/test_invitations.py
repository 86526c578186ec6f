import pytest
from django.contrib.auth.models import User

from apps.core.errors import Conflict, Forbidden, Invalid, NotFound
from apps.teams import invitations, members
from apps.teams.invitations import Acceptance, Link
from apps.teams.logins import actors_of
from apps.teams.members import MemberReference, MemberRole, TeamReference, operator_of
from apps.teams.models import Invitation
from tests.support.people import logged_in

NEW_PASSWORD = "another long phrase"


def person(name, team="acme", role="admin", **options):
    logged_in(name, team, role, **options)
    user = User.objects.get(username=name)
    return next(iter(actors_of(user).values())), user


@pytest.fixture
def pat(db):
    return person("pat")


def invite_kim(issuer):
    return invitations.invite(*issuer, MemberRole(username="kim", role="curator")).code


def test_a_link_works_once_and_outlives_a_refused_password(pat):
    code = invite_kim(pat)
    with pytest.raises(Invalid, match="too short"):
        invitations.accept(Acceptance(code=code, password="short"))

    kim = invitations.accept(Acceptance(code=code, password=NEW_PASSWORD))

    assert [(team.name, actor.role) for team, actor in actors_of(kim).items()] == [("acme", "curator")]
    with pytest.raises(NotFound):
        invitations.accept(Acceptance(code=code, username="lee", password=NEW_PASSWORD))


def test_a_link_ends_with_its_time_a_newer_link_or_its_issuers_role(pat):
    replaced, expired = invite_kim(pat), invite_kim(pat)
    Invitation.objects.update(expires_at="2020-01-01T00:00Z")
    sam = person("sam")
    orphaned = invitations.invite(*sam, MemberRole(username="lee", role="admin")).code
    members.change_role(pat[0], MemberRole(username="sam", role="reader"))

    for code in (replaced, expired, orphaned):
        with pytest.raises(NotFound):
            invitations.accept(Acceptance(code=code, password=NEW_PASSWORD))


def test_an_invitation_never_takes_over_an_account_but_its_owner_can_join(pat):
    _, kim = person("kim", "globex")
    code = invite_kim(pat)

    with pytest.raises(Conflict):
        invitations.accept(Acceptance(code=code, password=NEW_PASSWORD))
    invitations.accept_as(kim, Link(code=code))

    assert [team.name for team in actors_of(kim)] == ["acme", "globex"]


def test_a_reset_keeps_within_the_issuers_reach(pat):
    person("root", superuser=True)
    person("kim", role="curator")
    person("lee", "globex")
    code = invitations.offer_reset(*pat, MemberReference(username="kim")).code
    members.add_member(operator_of(TeamReference(team="globex")), MemberRole(username="kim", role="admin"))

    for name, refusal in [("root", Forbidden), ("kim", Forbidden), ("lee", NotFound)]:
        with pytest.raises(refusal):
            invitations.offer_reset(*pat, MemberReference(username=name))
    with pytest.raises(Forbidden):
        invitations.accept(Acceptance(code=code, password=NEW_PASSWORD))
