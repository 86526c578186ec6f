"""Reading and writing an agent's semantic keys."""

from typing import Annotated, Any

from django.db.models import Q, QuerySet
from django.utils import timezone
from pydantic import AfterValidator, NonNegativeInt

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Forbidden, NotFound
from apps.core.inputs import Json, check_result, text
from apps.core.paging import Page, Paging, paginate
from apps.semantic.models import Change, Tree
from apps.semantic.paths import MISSING, Node, key_meant, keys_above, value_at, with_value
from apps.teams import audit
from apps.teams.agents import AgentReference, agent_meant, agents_within, ensure_agent
from apps.teams.credentials import refuse_secret_names, screened


def _dotted(key: str) -> str:
    names = key.split(".")
    if not all(name.strip() for name in names):
        raise ValueError("Must be names joined by single dots, such as rules.always_notify.")
    if len(names) > limits.JSON_DEPTH:
        raise ValueError(f"Has more than {limits.JSON_DEPTH} levels. Flatten it.")
    return key


Key = Annotated[str, text(limits.SOURCE_CHARACTERS), AfterValidator(_dotted)]


class Subtree(AgentReference):
    #: None for the whole tree.
    key: Key | None = None


class SeenKey(AgentReference):
    key: Key
    expected_revision: NonNegativeInt | None = None


class SemanticValue(SeenKey):
    value: Json


class Reversion(Subtree):
    revision: NonNegativeInt
    expected_revision: NonNegativeInt | None = None


def read_value(actor: Actor, subtree: Subtree) -> Any:
    """The value under a semantic key, or None where there is no such key."""
    tree = _trees(actor, subtree).first()
    value = value_at(tree.root, key_meant(tree.root, subtree.key or "")) if tree else MISSING
    return None if value is MISSING else value


def read_history(actor: Actor, subtree: Subtree, paging: Paging) -> Page[Change]:
    """The changes that touched a key, latest first."""
    changes = Change.objects.filter(_touching(subtree.key or ""), tree__in=_trees(actor, subtree))
    return paginate(changes, paging, "-revision")


def read_tree(actor: Actor, reference: AgentReference) -> Tree:
    return _trees(actor, reference).first() or Tree()


def read_earlier_value(actor: Actor, earlier: Reversion) -> Any:
    """What `revert` would put back. MISSING where the key did not exist."""
    tree = _trees(actor, earlier).first()
    if tree is None:
        raise NotFound("This agent has no semantic keys.", field="agent_id")
    return value_at(_root_at(tree, earlier.revision), earlier.key or "")


@atomic_write
def write_value(actor: Actor, write: SemanticValue) -> Change:
    refuse_secret_names(actor.team_id, key=write.key)
    value = screened(actor.team_id, write.value, "value", name=write.key)
    return _change(actor, _lock_tree(actor, write), write.key, value, write.expected_revision)


@atomic_write
def delete_key(actor: Actor, seen: SeenKey) -> Change:
    tree = _lock_tree(actor, seen)
    if value_at(tree.root, seen.key) is MISSING:
        raise NotFound("There is no such key. Give its whole dotted path.", field="key")
    return _change(actor, tree, seen.key, MISSING, seen.expected_revision)


@atomic_write
def revert(actor: Actor, reversion: Reversion) -> Change:
    """Put a key, or the whole tree, back as it stood at a revision. That is a new change."""
    tree, key = _lock_tree(actor, reversion), reversion.key or ""
    then = _root_at(tree, reversion.revision)
    if value_at(then, key) is value_at(tree.root, key) is MISSING:
        raise NotFound("There is no such key, now or at that revision.", field="key")
    return _change(actor, tree, key, value_at(then, key), reversion.expected_revision)


def _root_at(tree: Tree, revision: int) -> Node:
    if revision > tree.revision:
        raise NotFound(f"The latest revision is {tree.revision}.", field="revision")
    root: Node = {}
    for change in tree.changes.filter(revision__lte=revision).order_by("revision").iterator():
        root = with_value(root, change.key, MISSING if change.is_deletion else change.value)
    return root


def _trees(actor: Actor, reference: AgentReference) -> QuerySet[Tree]:
    return Tree.objects.filter(agent__in=agents_within(actor).filter(name=agent_meant(actor, reference.agent_id)))


def _lock_tree(actor: Actor, reference: AgentReference) -> Tree:
    actor.require(Role.CURATOR, "write semantic keys")
    Tree.objects.get_or_create(agent=ensure_agent(actor, agent_meant(actor, reference.agent_id)))
    tree = _trees(actor, reference).select_for_update().first()
    if tree is None:
        raise Forbidden("A token limited to tags writes only for agents that are limited to them.", field="agent_id")
    return tree


def _touching(key: str) -> Q:
    return Q(key__in=keys_above(key)) | Q(key__startswith=f"{key}.") if key else Q()


def _change(actor: Actor, tree: Tree, key: str, value: Any, expected_revision: int | None) -> Change:
    # A change to a sibling loses nothing, so it is no conflict.
    if expected_revision is not None and (
        expected_revision > tree.revision
        or tree.changes.filter(_touching(key), revision__gt=expected_revision).exists()
    ):
        raise Conflict(f"The tree is now at revision {tree.revision}. Read it again.", field="expected_revision")
    tree.root = with_value(tree.root, key, value)
    check_result(tree.root, "The tree", limits.SEMANTIC_TREE_BYTES)
    tree.revision += 1
    tree.save()
    audit.record(actor, "semantic.changed", [tree.agent.name], revision=tree.revision)
    return tree.changes.create(
        revision=tree.revision,
        key=key,
        value=None if value is MISSING else value,
        is_deletion=value is MISSING,
        author=actor.name,
        created_at=timezone.now(),
    )
