"""Telling later apps that background work has been given up."""

from collections.abc import Callable, Collection

#: Each hook is called with the team, the kind of work and its ids, in the transaction that gives the work up.
hooks: list[Callable[[int, str, Collection[object]], None]] = []


def report(team_id: int, sort: str, ids: Collection[object]) -> None:
    for hook in hooks:
        hook(team_id, sort, ids)
