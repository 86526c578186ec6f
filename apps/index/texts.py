from typing import NamedTuple

from apps.index import partitions


class Text(NamedTuple):
    """What the index is told of a memory."""

    words: str
    #: An end user's text stays out of the team's postings, counts and HNSW index, so that any number of end users
    #: leave the team's searches as they were. A search compares the few that it may see one by one.
    is_private: bool = False
    project_key: int = partitions.TEAM_WIDE
