"""Which of pytest-xdist's processes runs a test, and when."""

import pytest


@pytest.hookimpl(tryfirst=True)  # Before pytest-xdist reads the marks.
def pytest_collection_modifyitems(items):
    for item in items:
        item.add_marker(pytest.mark.xdist_group(_group_of(item)))
    # Tests of a running server often wait. Run first, they leave the cores to the others meanwhile.
    items.sort(key=lambda item: (not _uses_the_shared_server(item), not _has_a_server_of_its_own(item)))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_teardown(item, nextitem):
    """The shared server's tests run one after another, so it need not idle through the rest of the run."""
    server = (item.funcargs or {}).get("served") if _uses_the_shared_server(item) else None
    try:
        return (yield)
    finally:
        if server and nextitem and not _uses_the_shared_server(nextitem) and _is_a_parallel_run(item):
            server.stop()


def _is_a_parallel_run(item):
    """Only there do the groups hold. In one process, an option such as --failed-first can split them."""
    return hasattr(item.config, "workerinput")


def _group_of(item):
    """Each process starts its own shared server, which costs time even while idle. So only two processes use one."""
    if _uses_the_shared_server(item):
        return "chromium" if "browser" in item.fixturenames else "served"
    return item.module.__name__


def _uses_the_shared_server(item):
    return "served" in item.fixturenames and not _has_a_server_of_its_own(item)


def _has_a_server_of_its_own(item):
    return hasattr(item.module, "served") or hasattr(item.module, "installation")
