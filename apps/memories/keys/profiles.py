"""An end user's profile: their keys of the kind `profile`, with one current value for each field."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import field_validator

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write, lock
from apps.core.end_users import HEADER
from apps.core.errors import Conflict, Invalid, LimitExceeded
from apps.core.inputs import Input, Json, Moment, Name, OptionalName, Tags
from apps.core.prefetching import prefetch_together
from apps.core.text import fold_case
from apps.memories.filters import active_matching, with_status
from apps.memories.inputs import MemoryFilter, Source
from apps.memories.keys.values import KeyedValue, KeyReference, lock_keys, store_keyed
from apps.memories.memory_types import PROFILE, PROFILE_FIELDS
from apps.memories.models import KeyScope, Memory, Status
from apps.memories.writing.storing import STAYS_REJECTED, Stored

HAS_A_NEWER_VALUE = "The field has a newer value, which stays."


class ProfileValue(Input):
    field: Name
    value: Json
    #: When it was said or became true. Left out, it is now, and replaces any value.
    occurred_at: Moment | None = None
    source: Source = ""
    tags: Tags | None = None
    run_id: OptionalName = ""

    @field_validator("value")
    @classmethod
    def _says_something(cls, value: object) -> object:
        if value is None or (isinstance(value, str) and not value.strip()):
            raise ValueError("Must not be null or blank. To remove a field, delete it.")
        return value


def read_profile(actor: Actor) -> list[Memory]:
    _require_end_user(actor)
    return prefetch_together(
        current_fields(Memory.objects.filter(active_matching(actor, MemoryFilter()), PROFILE_FIELDS))
    )


def current_fields(fields: Iterable[Memory]) -> list[Memory]:
    """One for each name, in the order that they were first set.

    Keys that were stored directly may differ only in case or in workflow. Of those, the latest counts.
    """
    by_name = {fold_case(each.key): each for each in sorted(fields, key=lambda each: each.occurred_at)}
    return sorted(by_name.values(), key=lambda each: (each.created_at, each.pk))


@atomic_write
def set_profile_field(actor: Actor, new: ProfileValue) -> Stored:
    actor.require(Role.AGENT, "write memories")
    _require_end_user(actor)
    # The whole profile is locked, and not one key, since two writers may spell a new field differently.
    lock("profile", actor.team_id, actor.end_user)
    key = _key_for(actor, new.field)
    lock_keys(actor, [key])
    stored = _stored_fields(actor).filter(workflow_id=key.workflow_id, key=key.key).first()
    if stored and not actor.scope.admits(stored):
        raise Conflict(
            "The profile has this field, under none of your tags. A curator can add one to it.", field="field"
        )
    if stored and _is_outdated(new.occurred_at, stored):
        return Stored(stored, created=False, warning=HAS_A_NEWER_VALUE)

    write = KeyedValue(**dict(key), value=new.value, kind=PROFILE, tags=new.tags, run_id=new.run_id)
    memory = store_keyed(actor, write, occurred_at=new.occurred_at or timezone.now(), source=new.source)
    return Stored(memory, created=stored is None, warning=STAYS_REJECTED if memory.status == Status.REJECTED else "")


def _require_end_user(actor: Actor) -> None:
    if not actor.end_user:
        raise Invalid(f"A profile is an end user's. Act for one, with the header {HEADER} or a token bound to them.")


def _stored_fields(actor: Actor) -> QuerySet[Memory]:
    return Memory.objects.filter(PROFILE_FIELDS, **actor.scope.own)


def _key_for(actor: Actor, field: str) -> KeyReference:
    """The key that holds a field, whatever its case and spacing, or else a new one."""
    for stored in current_fields(_stored_fields(actor).only("key", "workflow_id", "occurred_at", "created_at")):
        if fold_case(stored.key) == fold_case(field):
            return KeyReference(scope=stored.key_scope, workflow_id=stored.workflow_id, key=stored.key)
    if _stored_fields(actor).filter(with_status(Status.ACTIVE)).count() >= limits.PROFILE_FIELDS:
        raise LimitExceeded(f"A profile has up to {limits.PROFILE_FIELDS} fields. Delete one first.", field="field")
    return KeyReference(scope=KeyScope.WORKSPACE, key=field.strip())


def _is_outdated(occurred_at: datetime | None, stored: Memory) -> bool:
    if occurred_at is None or stored.was_reverted:
        return False
    # A value that was dated in the future by mistake must not keep out every later one.
    is_in_the_future = occurred_at > timezone.now()
    return occurred_at < (stored.occurred_at if is_in_the_future else min(stored.occurred_at, stored.updated_at))
