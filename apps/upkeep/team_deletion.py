"""Deleting a whole team, for good."""

from django.db import transaction
from django.db.models import Model

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.documents.models import Document
from apps.feedback.models import RecordFeedback
from apps.graph.models import Entity
from apps.index.hnsw import drop_orphaned_indexes
from apps.index.spaces import lock_spaces
from apps.insights.models import Check, Recall
from apps.memories.models import Memory
from apps.memories.writing.erasing import Override, erase_all
from apps.notifications.models import Webhook
from apps.runs.models import Run
from apps.teams.models import Agent, AuditEntry, GroupGrant, Membership, Team, Token

_COUNTED: dict[str, type[Model]] = {
    "memories": Memory,
    "documents": Document,
    "entities": Entity,
    "runs": Run,
    "recalls": Recall,
    "checks": Check,
    "feedback records": RecordFeedback,
    "agents": Agent,
    "tokens": Token,
    "members": Membership,
    "groups' roles": GroupGrant,
    "webhooks": Webhook,
    "audit entries": AuditEntry,
}


def count_contents(actor: Actor) -> dict[str, int]:
    """What would go with the team, its end users' rows included."""
    actor.require_whole_team(Role.ADMIN, "count all that the team holds")
    return {name: model._default_manager.filter(team_id=actor.team_id).count() for name, model in _COUNTED.items()}


@atomic_write
def delete_team(actor: Actor) -> None:
    """The members' accounts stay, since an account can be in several teams."""
    actor.require_whole_team(Role.ADMIN, "delete the team")
    # Writes that are under way finish first. Later ones wait, and then fail for want of a team.
    lock_spaces(actor.team_id, shared=False)
    team = Team.objects.filter(pk=actor.team_id)
    list(team.select_for_update())
    erase_all(actor, Memory.objects.filter(team_id=actor.team_id), Override.DELETION_OF_THE_TEAM)
    Document.objects.filter(team_id=actor.team_id).delete()
    team.delete()
    # The indexes are dropped after the commit. Dropping them inside the transaction would block every team's searches.
    transaction.on_commit(drop_orphaned_indexes)
