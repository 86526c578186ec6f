"""A reviewer's decision on a proposal as one step, which can be taken back."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from apps.core import limits
from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Invalid
from apps.core.inputs import Note, Tags, Text
from apps.memories.filters import reachable
from apps.memories.history.restoring import Restoration
from apps.memories.inputs import CuratedTier, MemoryEdit, Move, Pinning, Promotion, Rejection, SeenMemory
from apps.memories.models import Action, Memory, Revision, Status
from apps.memories.reading import visible_revisions
from apps.memories.review.consequences import Handover, endings_of, handover_at_promotion, handover_of, may_be_replaced
from apps.memories.review.promoting import keep, pin, promote, reject
from apps.memories.writing.changes import revise, supersede
from apps.memories.writing.editing import edit_memory, move_memory
from apps.memories.writing.locking import check_etag, lock_memory, lock_named

_VERDICTS = (Action.PROMOTED, Action.REJECTED, Action.SUPERSEDED)


class Decision(SeenMemory):
    #: The tier to promote the memory to. None rejects the memory, unless `keeps` is set.
    tier: CuratedTier | None
    #: Leaves a flagged memory in its tier.
    keeps: bool = False
    #: Proposals that say the same as this memory, and end when it is promoted.
    duplicates: Annotated[list[SeenMemory], Field(max_length=limits.BATCH)] = []
    #: Reject the duplicates, so that they stay out when written again. Otherwise this memory supersedes them.
    rejects_duplicates: bool = False
    reason: Note = ""
    #: The reviewer's wording and tags, in place of the writer's.
    content: Text | None = None
    tags: Tags | None = None
    lifts_expiry: bool = False
    #: An older memory that ends as this one is promoted.
    replaces: SeenMemory | None = None
    #: The parts of a `Handover` that the reviewer has declined. The rest passes to this memory from the one that it
    #: replaces.
    declined_tags: Tags = []
    declines_pin: bool = False
    declines_paths: bool = False
    declines_team_wide: bool = False
    #: The `etag_of` the memories that the reviewer was told this promotion would end.
    endings_seen: str | None = None


@dataclass(frozen=True)
class Outcome:
    memory: Memory
    ended: list[Memory]
    undo: list[Restoration]


@atomic_write
def decide(actor: Actor, decision: Decision) -> Outcome:
    actor.require(Role.CURATOR, "review memories")
    lock_named(actor, [each.id for each in (decision, decision.replaces, *decision.duplicates) if each])
    memory = lock_memory(actor, decision)
    if memory.seen_revision:
        raise Conflict("It has been flagged since it was shown. Read it again.", field="expected_revision")
    older = lock_memory(actor, decision.replaces, field="replaces") if decision.replaces else None
    locked = (lock_memory(actor, seen, field="duplicates") for seen in decision.duplicates)
    duplicates = [each for each in locked if each not in (memory, older)]
    others = [memory.supersedes_id, older.pk if older else None, *(each.pk for each in duplicates)]
    touched = reachable(actor).filter(pk__in=filter(None, [memory.pk, *others]))
    before = dict(touched.values_list("pk", "revision"))

    ended: list[Memory] = []
    if decision.keeps:
        _edit(actor, memory, decision)
        keep(actor, SeenMemory(id=memory.pk))
    elif decision.tier is None:
        reject(actor, Rejection(id=memory.pk, reason=decision.reason))
    else:
        ended = _promote(actor, memory, decision, older, duplicates)
    memory.refresh_from_db()

    after = sorted(touched.values_list("pk", "revision"), key=lambda row: row[0] != memory.pk)
    undo = [
        Restoration(id=pk, revision=before[pk], expected_revision=revision)
        for pk, revision in after
        if revision != before[pk]
    ]
    return Outcome(memory, ended, undo)


def last_verdict(actor: Actor, memory: Memory) -> Revision | None:
    """The revision that last gave the memory its present tier and status."""
    alike = visible_revisions(actor).filter(memory=memory, tier=memory.tier, status=memory.status)
    return alike.filter(action__in=[*_VERDICTS, Action.CREATED]).order_by("number").last()


def _promote(
    actor: Actor, memory: Memory, decision: Decision, older: Memory | None, duplicates: list[Memory]
) -> list[Memory]:
    """Gives the memories that the promotion has ended."""
    endings = endings_of(actor, memory)
    check_etag(decision.endings_seen, endings)
    replaced = [*filter(None, [older]), *([] if decision.rejects_duplicates else duplicates)]
    offered = [handover_at_promotion(actor, memory), *(handover_of(actor, each, memory) for each in replaced)]
    handovers = list(filter(None, offered))
    if older:  # The older memory ends first, so that the new wording may be the same as its own without a conflict.
        _replace(actor, older, memory)
    for duplicate in duplicates:
        _end_duplicate(actor, duplicate, memory, decision)
    _edit(actor, memory, decision, handovers)
    if any(each.is_team_wide for each in handovers) and not decision.declines_team_wide:
        move_memory(actor, Move(id=memory.pk))
    promote(actor, Promotion(id=memory.pk, tier=decision.tier))
    if any(each.has_pin for each in handovers) and not decision.declines_pin:
        pin(actor, Pinning(id=memory.pk))
    return list(dict.fromkeys(filter(None, [older, *endings, *duplicates])))


def _edit(actor: Actor, memory: Memory, decision: Decision, handovers: Sequence[Handover] = ()) -> None:
    handed_over_tags = [tag for each in handovers for tag in each.tags]
    paths = [] if decision.declines_paths else [pattern for each in handovers for pattern in each.paths]
    own_tags = actor.tags_of(memory)
    tags = {*(own_tags if decision.tags is None else decision.tags), *set(handed_over_tags) - {*decision.declined_tags}}
    changes = {
        **({"content": decision.content} if decision.content else {}),
        **({"tags": sorted(tags)} if tags != set(own_tags) else {}),
        **({"paths": list(dict.fromkeys([*memory.paths, *paths]))} if paths else {}),
        **({"expires_at": None} if decision.lifts_expiry else {}),
    }
    if changes:
        edit_memory(actor, MemoryEdit(id=memory.pk, **changes))


def _end_duplicate(actor: Actor, duplicate: Memory, kept: Memory, decision: Decision) -> None:
    if duplicate.is_curated:
        raise Invalid("Only proposals are settled as a group.", field="duplicates")
    if decision.rejects_duplicates:
        reject(actor, Rejection(id=duplicate.pk, reason=decision.reason or "Another memory says the same."))
    else:
        supersede(actor, duplicate, kept)


def _replace(actor: Actor, older: Memory, memory: Memory) -> None:
    """Supersede `older` now. If the memory already names another in `supersedes`, the promotion ends that one too."""
    if older == memory:
        raise Invalid("A memory cannot replace itself.", field="replaces")
    if not may_be_replaced(older, memory):
        raise Invalid("A note cannot replace a key, a fact, a message or a part of a document.", field="replaces")
    supersede(actor, older, memory)
    if memory.supersedes is None or memory.supersedes.status != Status.ACTIVE:
        revise(actor, memory, Action.EDITED, supersedes_id=older.pk)
