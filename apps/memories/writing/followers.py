"""How a later app follows a memory's change inside its transaction. Each registers in its AppConfig."""

from collections.abc import Callable, Sequence
from uuid import UUID

from apps.core.actor import Actor
from apps.memories.models import Memory

#: Called with the memories of each new revision, as they now stand.
after_revision: list[Callable[[Actor, Sequence[Memory]], None]] = []
#: Called with the ids of memories that are locked and about to be deleted.
before_erasure: list[Callable[[Actor, Sequence[UUID]], None]] = []
