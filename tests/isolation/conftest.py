import pytest

from tests.isolation.checking import Trials


@pytest.fixture(scope="module")
def run_trials(django_db_setup, django_db_blocker):
    def run(send, requests):
        with django_db_blocker.unblock():
            return Trials(send, requests)

    return run
