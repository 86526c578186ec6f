"""The index is partitioned by project, so that a project's search takes no longer for the team's other projects.

A team-wide memory is in one partition. A project's memory is in two: its project's, and that of every project. So
any search reads the team-wide partition and one more. A term's posting list in a partition is `term ^ key`.
"""

from apps.core.database import hash64

TEAM_WIDE = 0
EVERY_PROJECT = -1
#: For a row of `index_termlist`, the keys of the partitions that it is in.
KEYS_OF_A_TERM_LIST = f"CASE project_key WHEN {TEAM_WIDE} THEN '{{0}}' ELSE ARRAY[project_key, -1] END"
#: For a row of `index_termlist`, the posting lists that it is in. The GIN index serves `&&` and `@>` on this.
POSTING_KEYS = "posting_keys(team_id, project_key, terms)"


def key_of(project: str) -> int:
    return hash64("project", project) if project else TEAM_WIDE


def keys_read(project_key: int) -> list[int]:
    return [TEAM_WIDE] if project_key == TEAM_WIDE else [TEAM_WIDE, project_key]


def members_sql(project_key: int) -> str:
    """A condition on term lists or embeddings, for those that a search in this partition reads."""
    return "true" if project_key == EVERY_PROJECT else f"project_key IN ({TEAM_WIDE}, {project_key:d})"
