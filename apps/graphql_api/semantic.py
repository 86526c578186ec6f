from datetime import datetime
from typing import Any

import strawberry
from strawberry import ID, UNSET
from strawberry.scalars import JSON

from apps.graphql_api.common import Connection
from apps.graphql_api.support import Info, field, given, optional, paging, text_or_null
from apps.semantic import trees
from apps.semantic.models import Change


@strawberry.input(description="A leaf or a subtree to write. Its siblings are left alone.")
class SemanticMemoryInput:
    key: str = field("A dotted path, such as `rules.always_notify`. Missing parents are made.")
    value: JSON | None = optional("Any JSON, null included. It replaces all that was at the key.")
    expected_revision: int | None = optional("CONFLICT if this key has changed since that revision of the tree.")


@strawberry.type(description="The outcome of a change to semantic keys.")
class SemanticMemoryResult:
    success: bool = field("Always true: a failure is an error.")
    updated_at: datetime = field("When the change was made.")
    revision: int = field("The tree's revision now.")


@strawberry.type(description="One change to an agent's semantic keys.")
class SemanticChange:
    revision: int = field("The revision of the tree that it made.")
    key: str | None = text_or_null("key", "The key; null for the whole tree.")
    value: JSON | None = field("What was written.")
    is_deletion: bool = field("Whether the key was removed.")
    author: str = field("Who made it.")
    created_at: datetime = field("When.")


def _result(change: Change) -> SemanticMemoryResult:
    return SemanticMemoryResult(success=True, updated_at=change.created_at, revision=change.revision)


@strawberry.type
class Query:
    @field("An agent's whole tree, a subtree or a leaf. A bare key finds the one nested key of that name.")
    def semantic_memory(self, info: Info, agent_id: ID, key: str | None = UNSET) -> JSON | None:
        return trees.read_value(info.context.actor, trees.Subtree(**given(agent_id=agent_id, key=key or None)))  # type: ignore[no-any-return]

    @field("The changes that touched a key, or any key, latest first.")
    def semantic_memory_history(
        self, info: Info, agent_id: ID, key: str | None = UNSET, first: int = 20, after: str | None = UNSET
    ) -> Connection[SemanticChange]:
        subtree = trees.Subtree(**given(agent_id=agent_id, key=key))
        return Connection(page=trees.read_history(info.context.actor, subtree, paging(first, after)))


@strawberry.type
class Mutation:
    @field("Write a semantic key. For curators.")
    def update_semantic_memory(self, info: Info, agent_id: ID, input: SemanticMemoryInput) -> SemanticMemoryResult:
        fields: dict[str, Any] = given(input, agent_id=agent_id) | ({"value": None} if input.value is None else {})
        return _result(trees.write_value(info.context.actor, trees.SemanticValue(**fields)))

    @field("Remove a semantic key and all beneath it. Its history stays. For curators.")
    def delete_semantic_memory(
        self, info: Info, agent_id: ID, key: str, expected_revision: int | None = UNSET
    ) -> SemanticMemoryResult:
        seen = trees.SeenKey(**given(agent_id=agent_id, key=key, expected_revision=expected_revision))
        return _result(trees.delete_key(info.context.actor, seen))

    @field("Put a key, or the whole tree, back as it stood at a revision. For curators.")
    def revert_semantic_memory(
        self, info: Info, agent_id: ID, revision: int, key: str | None = UNSET, expected_revision: int | None = UNSET
    ) -> SemanticMemoryResult:
        fields = given(agent_id=agent_id, key=key, revision=revision, expected_revision=expected_revision)
        return _result(trees.revert(info.context.actor, trees.Reversion(**fields)))
