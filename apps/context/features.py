"""Which features a team uses. One query for them all spares most teams a query for each."""

from typing import NamedTuple

from apps.core.database import fetch
from apps.memories.memory_types import FAILURE_EXTRACTOR, RELATION

_WHAT_THE_TEAM_USES = f"""
    SELECT EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND proposed_by = '{FAILURE_EXTRACTOR}'),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND end_user = '' AND kind = '{RELATION}'),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND is_pinned),
           EXISTS (SELECT FROM memories_memory WHERE team_id = %(team)s AND NOT paths = '{{}}'),
           policy.judges, policy.summarises, policy.recall_days > 0
    FROM (SELECT) nothing LEFT JOIN teams_policy policy ON policy.team_id = %(team)s
"""


class Features(NamedTuple):
    lessons: bool
    facts: bool
    pins: bool
    rules_for_paths: bool
    judgements: bool
    summaries: bool
    recalls: bool


def features_of(team_id: int) -> Features:
    [row] = fetch(_WHAT_THE_TEAM_USES, {"team": team_id})
    return Features(*row)
