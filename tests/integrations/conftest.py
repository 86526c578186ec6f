import secrets

import pytest
from teamlore import Teamlore


@pytest.fixture(scope="session")
def new_token(served):
    """Of a new team. The command takes a second, so one serves a whole file where its tests keep apart."""
    return lambda role="agent": served.api(secrets.token_hex(4), role).token


@pytest.fixture(scope="module")
def team_name():
    return secrets.token_hex(4)


@pytest.fixture(scope="module")
def token(served, team_name):
    return served.api(team_name, "curator").token


@pytest.fixture(scope="module")
def team(served, token):
    with Teamlore(served.url, token) as client:
        yield client


@pytest.fixture
def environment(served, token, provider, tmp_path):
    """For a process that is to find the server, and keep its cache apart."""
    return served.env | {"TEAMLORE_URL": served.url, "TEAMLORE_TOKEN": token, "XDG_CACHE_HOME": str(tmp_path)}
