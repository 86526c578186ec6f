import pytest
from django.contrib.auth.models import User
from django.test import Client

from apps.browser.addresses import link
from apps.core.errors import Forbidden
from apps.teams import passwordless
from apps.teams.invitations import Link, invite, offer_reset, read_link
from apps.teams.members import MemberReference, MemberRole
from apps.teams.single_sign_on import GroupReference, GroupRole, Person, grant, revoke, sign_on
from tests.support.people import PASSWORD, logged_in, text_of


@pytest.fixture(autouse=True)
def grants(admin, outsider):
    grant(admin, GroupRole(group="staff", role="reader"))
    grant(admin, GroupRole(group="editors", role="curator"))
    grant(outsider, GroupRole(group="partners", role="admin"))


def arrive(*groups, subject="1", name="pat", issuer="https://id.example"):
    return sign_on(Person(issuer=issuer, subject=subject, name=name, groups=groups))


def roles_of(user):
    return dict(user.memberships.values_list("team__name", "role"))


def test_each_login_applies_the_highest_role_of_the_groups():
    assert roles_of(arrive("editors", "staff", "partners", "other")) == {"acme": "curator", "globex": "admin"}
    assert roles_of(arrive("staff")) == {"acme": "reader"}


def test_someone_in_no_mapped_group_gets_no_account(caplog):
    with pytest.raises(Forbidden, match="None of your groups"):
        arrive("other", "Staff")

    assert not User.objects.exists()
    assert "['other', 'Staff']" in caplog.text


def test_someone_who_lost_their_groups_loses_their_teams(admin):
    user = arrive("editors")
    revoke(admin, GroupReference(group="editors"))

    with pytest.raises(Forbidden):
        arrive("editors")

    assert roles_of(user) == {}


def test_an_account_is_matched_by_issuer_and_subject_alone():
    logged_in("Pat", "acme", "admin", superuser=True)

    first = arrive("staff")

    assert (first.username, first.is_staff, first.has_usable_password()) == ("pat-2", False, False)
    assert arrive("staff", name="renamed") == first
    assert arrive("staff", subject="2") != first
    assert arrive("staff", issuer="https://other.example") != first


def test_an_account_that_is_turned_off_stays_out():
    User.objects.filter(pk=arrive("staff").pk).update(is_active=False)

    with pytest.raises(Forbidden, match="turned off"):
        arrive("staff")


def test_such_an_account_cannot_be_given_a_password(admin):
    logged_in("root", "acme", "admin", superuser=True)

    with pytest.raises(Forbidden, match="single sign-on"):
        offer_reset(admin, User.objects.get(), MemberReference(username=arrive("staff").username))


def test_the_members_page_says_whose_role_comes_from_groups():
    root = logged_in("root", "acme", "admin")
    arrive("staff")

    page = text_of(root.get("/memory/settings"))

    assert (page.count("uses single sign-on"), page.count("Reset password")) == (1, 1)
    assert "come back at their next login" in text_of(root.post(link("remove-member"), {"username": "pat"}))


def test_without_passwords_no_invitation_is_offered_made_or_opened(admin, settings):
    root, newcomer = logged_in("root", "acme", "admin"), MemberRole(username="kim", role="reader")
    earlier = invite(admin, User.objects.get(), newcomer)
    settings.TEAMLORE_PASSWORD_LOGIN = False

    with pytest.raises(Forbidden, match="turned off"):
        invite(admin, User.objects.get(), newcomer)
    with pytest.raises(Forbidden, match="turned off"):
        read_link(Link(code=earlier.code))
    assert "Make a link" not in text_of(root.get("/memory/settings"))


def test_it_is_off_until_it_is_configured(client):
    assert "single sign-on" not in text_of(client.get("/accounts/login/"))
    assert client.get("/accounts/sso/").status_code == client.get("/accounts/sso/callback/").status_code == 404


def test_a_login_link_works_once_and_a_look_at_it_spends_nothing(client):
    logged_in("pat", "acme", "admin")
    address = f"/accounts/link/?code={passwordless.login_code('pat')}"

    assert "Log in as pat" in text_of(Client().get(address))
    assert client.post(address, follow=True).request["PATH_INFO"] == "/memory"
    assert Client().post(address).status_code == 404
    assert Client().post("/accounts/link/", {"code": PASSWORD}).status_code == 404
