"""Adding an export to a team. Whatever the team has already stays as it is, so a second import changes nothing."""

from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from typing import Any

from django.db import transaction
from django.utils import timezone
from more_itertools import peekable

from apps.core.actor import Actor, Role
from apps.core.database import lock
from apps.core.inputs import as_stored, check_result
from apps.core.limits import SEMANTIC_TREE_BYTES
from apps.feedback.models import FeedbackChange, RecordFeedback
from apps.insights.models import Check
from apps.semantic.models import Change, Tree
from apps.semantic.paths import MISSING, with_value
from apps.teams import audit
from apps.teams.models import Agent
from apps.transfer import records
from apps.transfer.graph import GraphImport
from apps.transfer.ids import Ids
from apps.transfer.lines import on_line, read_records
from apps.transfer.mem0 import importing as mem0
from apps.transfer.mem0.reading import is_from_mem0
from apps.transfer.memories import MemoryImport
from apps.transfer.report import ImportReport

_BATCH = 500
_OPENING_LINES, _OPENING_BYTES = 5, 100


@transaction.atomic
def import_team(actor: Actor, file: Iterable[bytes]) -> ImportReport:
    actor.require_whole_team(Role.ADMIN, "import into the team")
    lock("import")  # Imports take turns, since two at once could each find the same id free.
    lines = peekable(file)
    opening = b"".join(line[:_OPENING_BYTES] for line in lines[:_OPENING_LINES])
    report = mem0.add_memories(actor, b"".join(lines)) if is_from_mem0(opening) else _add_export(actor, lines)
    if report.added:
        audit.record(actor, "team.imported", [actor.team_id], records=report.added)
    return report


@as_stored()
def _add_export(actor: Actor, file: Iterable[bytes]) -> ImportReport:
    graph = GraphImport(actor.team_id)
    memories = MemoryImport(actor.team_id, graph)
    added = total = 0
    for sort, batch in _batches(read_records(file)):
        if sort is records.Activity:
            continue
        total += len(batch)
        if sort is records.Memory:
            added += memories.add_memories(batch)
            continue
        for number, record in batch:
            with on_line(number):
                match record:
                    case records.Agent():
                        added += _add_agent(actor, record)
                    case records.Feedback():
                        added += _add_feedback(actor, record)
                    case records.Document():
                        added += memories.add_document(number, record)
                    case records.Entity():
                        added += graph.add_entity(number, record)
                    case records.Merge():
                        added += graph.add_merge(record)
                    case records.Check():
                        added += _add_check(actor, record)
    memories.finish()
    graph.finish()
    return ImportReport(added, total - added)


def _batches(lines: Iterator[tuple[int, Any]]) -> Iterator[tuple[type, list[tuple[int, Any]]]]:
    for sort, alike in groupby(lines, lambda line: type(line[1])):
        while batch := list(islice(alike, _BATCH if sort is records.Memory else 1)):
            yield sort, batch


def _add_agent(actor: Actor, record: records.Agent) -> bool:
    settings = record.model_dump(include={"allowed_tags", "created_at"})
    agent, is_new = Agent.objects.get_or_create(team_id=actor.team_id, name=record.name, defaults=settings)
    if not record.changes or Change.objects.filter(tree_id=agent.pk).exists():
        return is_new
    root: dict[str, Any] = {}
    for change in record.changes:
        check_result(change.value, "A change", SEMANTIC_TREE_BYTES)
        root = with_value(root, change.key, MISSING if change.is_deletion else change.value)
    check_result(root, "The tree", SEMANTIC_TREE_BYTES)
    tree, _ = Tree.objects.update_or_create(agent=agent, defaults={"root": root, "revision": len(record.changes)})
    Change.objects.bulk_create(
        Change(tree=tree, revision=revision, **dict(change)) for revision, change in enumerate(record.changes, 1)
    )
    return True


def _add_feedback(actor: Actor, record: records.Feedback) -> bool:
    feedback, is_new = RecordFeedback.objects.get_or_create(
        team_id=actor.team_id, use_case_id=record.use_case_id, row_id=record.row_id, defaults=dict(record.changes[-1])
    )
    if is_new:
        FeedbackChange.objects.bulk_create(FeedbackChange(feedback=feedback, **dict(each)) for each in record.changes)
    return is_new


def _add_check(actor: Actor, record: records.Check) -> bool:
    pk, is_known = Ids(Check, actor.team_id).look_up([record.id])[record.id]
    if not is_known:
        Check.objects.create(**dict(record) | {"id": pk}, team_id=actor.team_id, due_at=timezone.now())
    return not is_known
