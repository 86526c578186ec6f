"""An end user's key hides a proposed key of the team's with the same name. A curated one hides theirs."""

from uuid import UUID

from apps.core.database import fetch
from apps.core.scope import Scope
from apps.memories.models import Status, Tier

_HIDDEN = f"""
    SELECT CASE shared.tier WHEN '{Tier.PROPOSED}' THEN shared.id ELSE own.id END
    FROM memories_memory own JOIN memories_memory shared USING (team_id, workflow_id, key)
    WHERE team_id = %s::bigint AND own.end_user = %s AND shared.end_user = ''
      AND NOT own.key = '' AND NOT shared.key = ''
      AND own.status = '{Status.ACTIVE}' AND coalesce(own.expires_at > statement_timestamp(), true)
      AND shared.status = '{Status.ACTIVE}' AND coalesce(shared.expires_at > statement_timestamp(), true)
"""


def hidden_keys(scope: Scope) -> list[UUID]:
    return [pk for (pk,) in fetch(_HIDDEN, [scope.team_id, scope.end_user])] if scope.end_user else []
