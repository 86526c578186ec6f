import pytest

from tests.support.people import logged_in


@pytest.fixture
def pat(db):
    return logged_in("pat", "acme", "admin", staff=True)
