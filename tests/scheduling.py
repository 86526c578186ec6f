"""Which of pytest-xdist's processes runs a test, and when."""

import pytest


@pytest.hookimpl(tryfirst=True)  # Before pytest-xdist reads the marks.
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group_of(item)))
    # Tests of a running server often wait. Run first, they leave the cores to the others meanwhile.
    items.sort(key=lambda item: (not _uses_the_shared_server(item), not _has_a_server_of_its_own(item)))


def _group_of(item):
    """Each process starts its own shared server, which costs time even while idle. So only two processes use one."""
    if _uses_the_shared_server(item):
        return "chromium" if "browser" in item.fixturenames else "served"
    return item.module.__name__


def _uses_the_shared_server(item):
    return "served" in item.fixturenames and not _has_a_server_of_its_own(item)


def _has_a_server_of_its_own(item):
    return hasattr(item.module, "served") or hasattr(item.module, "installation")
