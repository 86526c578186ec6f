"""A token is tied to its maker's account, and whatever lowers their access offers to revoke it."""

import re
from importlib import import_module

import pytest
from django.contrib.auth.models import User

from apps.browser.addresses import link
from apps.core.database import execute
from apps.teams.logins import actors_of
from apps.teams.makers import tokens_above_their_makers
from apps.teams.models import Membership, Token
from apps.teams.tokens import NewToken, authenticate, create_token
from tests.support.cast import graphql
from tests.support.people import logged_in, text_of


@pytest.fixture
def pat(db):
    return logged_in("pat", "acme", "admin", superuser=True)


@pytest.fixture
def made(pat):
    """The prefixes of Kim's admin token, of one made with it, and of her reader's token."""
    logged_in("kim", "acme", "admin")
    [kim] = actors_of(User.objects.get(username="kim")).values()
    first = create_token(kim, NewToken(role="admin"))
    second = create_token(authenticate(f"Bearer {first.secret}"), NewToken(role="curator"))
    return [issued.token.prefix for issued in (first, second, create_token(kim, NewToken(role="reader")))]


def revoked():
    return list(Token.objects.exclude(revoked_at=None).order_by("created_at").values_list("prefix", flat=True))


def named_in(text, prefixes):
    return [prefix for prefix in prefixes if prefix in text]


def test_a_demotion_lists_the_tokens_above_the_new_role_and_revokes_none(made, admin):
    member = graphql(admin, 'mutation { setMemberRole(username: "kim", role: READER) { tokensAbove { id madeBy } } }')

    assert member["tokensAbove"] == [{"id": prefix, "madeBy": "kim"} for prefix in made[:2]]
    assert revoked() == []


def test_a_demotion_revokes_them_when_asked(made, admin):
    graphql(admin, 'mutation { setMemberRole(username: "kim", role: CURATOR, revokeTokens: true) { role } }')

    assert revoked() == made[:1]


def test_a_renamed_makers_tokens_are_named_at_their_removal(made, admin):
    User.objects.filter(username="kim").update(username="kimberly")

    reply = graphql(admin, 'mutation { removeMember(username: "kimberly") { warning } }')

    assert named_in(reply["warning"], made) == made


def test_the_browser_asks_before_a_demotion_and_revokes_what_is_ticked(pat, made):
    form = {"username": "kim", "role": "reader"}
    question = text_of(pat.post(link("change-member"), form))
    assert named_in(question, made) == made[:2]

    seal = re.search(r'name="confirmed" value="(\w+)"', question)[1]
    pat.post(link("change-member"), form | {"confirmed": seal, "revoke": [made[0], made[2]]})

    assert revoked() == made[:1]
    assert text_of(pat.get(link("tokens"))).count("gives more than its maker has") == 1


def test_the_admin_names_the_tokens_of_someone_who_is_demoted_or_turned_off(pat, made):
    member = Membership.objects.get(user__username="kim")
    demoted = pat.post(f"/admin/teams/membership/{member.pk}/change/", {"role": "curator"}, follow=True)
    form = {"username": "kim", "date_joined_0": "2020-01-01", "date_joined_1": "00:00"}
    turned_off = pat.post(f"/admin/auth/user/{member.user_id}/change/", form, follow=True)

    assert named_in(text_of(demoted), made) == made[:1]
    assert named_in(text_of(turned_off), made) == made
    to_revoke = re.search(r'href="([^"]+)">Choose which to revoke', text_of(turned_off))[1]
    assert named_in(text_of(pat.get(to_revoke)), made) == made


def test_the_tokens_of_a_deleted_account_are_still_marked(made, admin):
    User.objects.filter(username="kim").delete()

    assert [token.prefix for token in tokens_above_their_makers(admin)] == made


def test_an_upgrade_finds_the_makers_of_earlier_tokens(made, admin):
    Token.objects.update(maker=None)

    execute(import_module("apps.teams.migrations.0006_token_makers")._FIND_MAKERS)

    assert set(Token.objects.filter(maker__username="kim").values_list("prefix", flat=True)) == set(made)
