from django.contrib.auth.models import User
from django.test import Client

from apps.teams.members import NewUser, TeamReference, create_user, operator_of

PASSWORD = "a long phrase"


def logged_in(name, team, role, **options):
    operator = operator_of(TeamReference(team=team), create=True)
    create_user(operator, NewUser(username=name, role=role, password=PASSWORD, **options))
    client = Client()
    client.force_login(User.objects.get(username=name), "django.contrib.auth.backends.ModelBackend")
    return client


def text_of(response):
    return response.content.decode()
