"""Logging in without a password: by single sign-on, or by a link from the command line."""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import User
from django.core import signing

from apps.core.errors import Forbidden, NotFound

BACKEND = "apps.teams.passwordless.Backend"
LINK_MINUTES = 15
_SALT = "login link"


class Backend(ModelBackend):
    """Keeps the sessions of single sign-on and login links alive, and accepts no password."""

    def authenticate(self, *_: Any, **__: Any) -> None:
        return None


def may_use_password(user: User | None = None) -> bool:
    """A password on a single sign-on account would outlive the person's place at the provider."""
    return settings.TEAMLORE_PASSWORD_LOGIN and not hasattr(user, "identity")


def require_passwords(user: User | None = None) -> None:
    if not settings.TEAMLORE_PASSWORD_LOGIN:
        raise Forbidden("Passwords are turned off here. Log in with single sign-on.")
    if not may_use_password(user):
        raise Forbidden(f"{user} logs in with single sign-on, and has no password.")


def login_code(username: str) -> str:
    user = User.objects.filter(username=username, is_active=True).first()
    if user is None:
        raise NotFound(f"There is no active user named {username!r}.")
    return signing.dumps([user.pk, str(user.last_login)], salt=_SALT)


def user_of(code: str) -> User:
    """A code holds the time of the user's last login, so logging in with it spends it."""
    try:
        pk, last_login = signing.loads(code, salt=_SALT, max_age=LINK_MINUTES * 60)
    except signing.BadSignature:
        pk = last_login = None
    user = User.objects.filter(pk=pk, is_active=True).first()
    if user is None or str(user.last_login) != last_login:
        raise NotFound("This link has been used, or has expired. `teamlore user login-link` makes another.")
    return user
