from typing import Any

import strawberry
from strawberry import ID, UNSET
from strawberry.scalars import JSON

from apps.graphql_api.common import DeleteResult
from apps.graphql_api.memories.inputs import MemoryFilter
from apps.graphql_api.memories.types import KeyScope, Memory, Tier
from apps.graphql_api.support import Info, describe_enum, field, given, optional, paging
from apps.memories import inputs as core
from apps.memories.keys import values
from apps.memories.keys.merging import MergeStrategy
from apps.memories.models import Status
from apps.memories.writing.storing import STAYS_REJECTED

describe_enum(
    MergeStrategy,
    "How a value meets the one already under its key. A missing key takes the value given.",
    OVERWRITE="Replace it.",
    APPEND="Add the value, or a list's items, to the end. The result is always a list.",
    MAX="Keep the larger number.",
    MIN="Keep the smaller number.",
    INCREMENT="Add the numbers.",
)


@strawberry.input(description="A value to store under a key. Where the key exists, fields left out stay as they are.")
class KeyedMemoryInput:
    key: str = field("Matched exactly.")
    value: JSON = field("Any JSON but null.")
    scope: KeyScope = field("Where the key is unique.", default=KeyScope.WORKFLOW)
    workflow_id: ID | None = optional("The WORKFLOW scope needs it.")
    kind: str | None = optional("`insight` by default.")
    confidence: float | None = optional("From 0 to 1; 0.8 by default.")
    merge: MergeStrategy = field("How it meets the stored value.", default=MergeStrategy.OVERWRITE)
    tier: Tier | None = optional("PROPOSED by default. Only curators write the others.")
    tags: list[str] | None = optional("Case does not matter.")
    run_id: ID | None = optional("The run that is writing.")
    expected_revision: int | None = optional("The revision that you read; 0 if the key must be new.")
    idempotency_key: str | None = optional("Makes a retry of this same request harmless.")


@strawberry.type
class Query:
    @field(
        "The active memory under a key. `memories` and `searchMemories` filter by scope.", graphql_type=Memory | None
    )
    def recall_memory(
        self, info: Info, key: str, scope: KeyScope = KeyScope.WORKFLOW, workflow_id: ID | None = UNSET
    ) -> Any:
        return values.recall(
            info.context.actor, values.KeyReference(**given(key=key, scope=scope, workflow_id=workflow_id))
        )

    @field("The ids of the workflows that have a key which matches, in order. For more, pass the last as `after`.")
    def workflows(
        self, info: Info, filter: MemoryFilter | None = UNSET, first: int = 100, after: str | None = UNSET
    ) -> list[str]:
        return values.list_workflows(info.context.actor, core.MemoryFilter(**given(filter)), paging(first, after))


@strawberry.type
class Mutation:
    @field("Store a value under a key, merging it atomically with what is there.", graphql_type=Memory)
    def store_keyed_memory(self, info: Info, input: KeyedMemoryInput) -> Any:
        memory = values.store_keyed(info.context.actor, values.KeyedValue(**given(input)))
        info.context.warn(STAYS_REJECTED if memory.status == Status.REJECTED else "")
        return memory

    @field("Erase the memory under a key, for good.")
    def delete_keyed_memory(
        self, info: Info, key: str, scope: KeyScope = KeyScope.WORKFLOW, workflow_id: ID | None = UNSET
    ) -> DeleteResult:
        reference = values.KeyReference(**given(key=key, scope=scope, workflow_id=workflow_id))
        return DeleteResult(deleted=values.delete_keyed(info.context.actor, reference))
