"""A memory's fields, and what each is open to. A test holds every door, both clients and the export to this."""

from enum import Flag, auto


class Trait(Flag):
    #: Only the server and the export see it.
    INTERNAL = 0
    #: GraphQL, REST and both clients give it.
    PUBLIC = auto()
    #: MCP gives it too. A model pays tokens for every field, so MCP leaves out the bookkeeping.
    TOLD = auto()
    #: An edit can set it.
    EDITABLE = auto()
    #: A writer is free to fill it, so it may hold a secret.
    SCREENED = auto()
    #: A writer chooses it, and things are found by it. So a secret in it is refused, where others are redacted.
    NAME = auto()
    #: It is worked out from other fields, so the export leaves it out.
    DERIVED = auto()


_SHOWN = Trait.PUBLIC | Trait.TOLD

FIELDS = {
    "id": _SHOWN,
    "content": _SHOWN | Trait.EDITABLE | Trait.SCREENED,
    "value": _SHOWN | Trait.EDITABLE | Trait.SCREENED,
    "metadata": _SHOWN | Trait.EDITABLE | Trait.SCREENED,
    "source": _SHOWN | Trait.SCREENED,
    "heading": Trait.SCREENED,
    "tags": _SHOWN | Trait.EDITABLE | Trait.NAME,
    "confidence": _SHOWN | Trait.EDITABLE,
    "expires_at": Trait.PUBLIC | Trait.EDITABLE,
    "kind": _SHOWN | Trait.NAME,
    "key": _SHOWN | Trait.NAME,
    "workflow_id": _SHOWN | Trait.NAME,
    "author": _SHOWN | Trait.SCREENED,
    "thread": Trait.PUBLIC | Trait.NAME,
    "role": Trait.PUBLIC | Trait.NAME,
    "skill": Trait.PUBLIC | Trait.NAME,
    "paths": _SHOWN | Trait.EDITABLE | Trait.NAME,
    "document_id": Trait.PUBLIC,
    "place": _SHOWN | Trait.DERIVED,
    # Whose it is
    "end_user": Trait.PUBLIC,
    "project": _SHOWN | Trait.NAME,
    "agent_id": Trait.PUBLIC | Trait.NAME,
    "run_id": Trait.PUBLIC | Trait.NAME,
    "proposed_by": _SHOWN,
    "written_by": _SHOWN,
    # How far it is trusted
    "tier": _SHOWN,
    "status": _SHOWN,
    "is_reviewed": _SHOWN | Trait.DERIVED,
    "awaits_review": Trait.INTERNAL,
    "rejection_reason": Trait.PUBLIC | Trait.SCREENED,
    "is_pinned": _SHOWN,
    "flagged_as": _SHOWN | Trait.DERIVED,
    "has_secret": _SHOWN | Trait.DERIVED,
    # Another memory's id is given only to those who may see that memory.
    "supersedes_id": Trait.INTERNAL,
    "successor_id": Trait.INTERNAL,
    # Its life
    "revision": _SHOWN,
    "occurred_at": _SHOWN,
    "created_at": Trait.PUBLIC,
    "updated_at": Trait.PUBLIC,
    "ended_at": Trait.INTERNAL,
    "invalid_at": Trait.INTERNAL,
    "access_count": Trait.PUBLIC,
    "last_accessed_at": Trait.PUBLIC,
    "is_used": Trait.DERIVED,
    "fingerprint": Trait.DERIVED,
    "index_state": Trait.PUBLIC | Trait.DERIVED,
}


def fields_that_are(trait: Trait) -> tuple[str, ...]:
    return tuple(name for name, traits in FIELDS.items() if trait in traits)


SCREENED = fields_that_are(Trait.SCREENED)
NAMES = fields_that_are(Trait.NAME)
