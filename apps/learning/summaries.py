"""Keeping a summary of each long thread. It is a memory, whose metadata counts the messages that it covers."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from apps.core.actor import Actor, Role
from apps.core.database import atomic_write
from apps.core.ids import digest_of
from apps.core.prefetching import grouped
from apps.core.scope import Scope
from apps.core.text import storable
from apps.core.work import set_aside, work_through
from apps.learning import prompts
from apps.learning.models import ThreadToSummarise
from apps.learning.transcripts import as_shown, first_window
from apps.memories.inputs import NewMemory
from apps.memories.memory_types import MESSAGES, SUMMARIES, SUMMARISER, MemoryTypes
from apps.memories.models import Action, Memory, Revision, Status
from apps.memories.writing.changes import create, revise
from apps.memories.writing.erasing import erase_all
from apps.memories.writing.locking import etag_of, lock_memories
from apps.memories.writing.storing import draft_memory
from apps.providers.language import LanguageModelFailed, ask, configured_language_model
from apps.teams.models import Policy
from apps.teams.time_zones import in_zone_of

LONG_THREAD = 20
#: How long a summary waits after a message, so that a lively thread is summarised once for many messages.
_SUMMARY_DELAY = timedelta(seconds=30)
_LONGEST_SUMMARY = 2000


def summaries_of(memories: Sequence[Memory]) -> Iterable[UUID]:
    threads = {memory.thread for memory in memories if memory.type == MemoryTypes.MESSAGE and memory.thread}
    of_team = Memory.objects.filter(SUMMARIES, team_id=memories[0].team_id).exclude(thread="")
    owners = {memory.end_user for memory in memories}
    return of_team.filter(thread__in=threads, end_user__in=owners).values_list("pk", flat=True)


def on_revision(actor: Actor, memories: Sequence[Memory]) -> None:
    messages = [memory for memory in memories if memory.type == MemoryTypes.MESSAGE and memory.thread]
    _erase_summaries(actor, [message for message in messages if message.revision > 1])
    _schedule(actor, messages)


def on_erasure(actor: Actor, memory_ids: Sequence[UUID]) -> None:
    messages = Memory.objects.filter(MESSAGES, pk__in=memory_ids).exclude(thread="")
    _schedule(actor, _erase_summaries(actor, list(messages.only("team", "end_user", "thread", "tags"))))


def summarise_due_threads() -> None:
    if configured_language_model():
        work_through(ThreadToSummarise.objects.all(), _summarise, set_aside)


def summarise(team_id: int, so_far: str, window: Sequence[Memory]) -> str:
    with in_zone_of(team_id):
        data = {"summary_so_far": so_far, "messages": list(map(as_shown, window))}
    if text := storable(ask(team_id, prompts.SUMMARISING, data, prompts.Summary).summary).strip():
        return text[:_LONGEST_SUMMARY]
    raise LanguageModelFailed("The language model gave an empty summary.")


def covering(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    """The summaries that may cover any of these messages: those of its thread, with tags that it has or once had."""
    messages = memories.filter(MESSAGES).exclude(thread="")
    in_its_place = {f"memory__{name}": OuterRef(name) for name in ("team", "end_user", "thread")}
    revisions = Revision.objects.filter(memory__in=messages, **in_its_place, tags=OuterRef("tags"))
    of_threads = Memory.objects.filter(team__in=messages.values("team"), thread__in=messages.values("thread"))
    return of_threads.filter(SUMMARIES, Exists(revisions)).exclude(thread="")


def _erase_summaries(actor: Actor, messages: Sequence[Memory]) -> list[Memory]:
    """A summary must not go on saying what a changed or deleted message no longer does.

    Gives the messages whose thread had one.
    """
    had_one = []
    for of_thread in grouped(((each.end_user, each.thread), each) for each in messages).values():
        if erase_all(actor, covering(Memory.objects.filter(pk__in=[each.pk for each in of_thread]))):
            had_one += of_thread
    return had_one


def _schedule(actor: Actor, messages: Sequence[Memory]) -> None:
    if not (messages and configured_language_model() and Policy.of(actor.team_id).summarises):
        return
    threads = {digest_of(place): place for place in map(_place_of, messages)}
    due = [ThreadToSummarise(id=pk, **threads[pk], due_at=timezone.now() + _SUMMARY_DELAY) for pk in sorted(threads)]
    ThreadToSummarise.objects.filter(pk__in=threads, due_at=None).delete()  # One that failed gets a new chance.
    ThreadToSummarise.objects.bulk_create(due, ignore_conflicts=True)


def _place_of(row: Memory | ThreadToSummarise) -> dict[str, object]:
    return {"team_id": row.team_id, "end_user": row.end_user, "thread": row.thread, "tags": row.tags}


def _messages_of(thread: ThreadToSummarise) -> QuerySet[Memory]:
    messages = Memory.objects.filter(MESSAGES, **_place_of(thread), status=Status.ACTIVE)
    return messages.exclude(thread="").order_by("created_at", "pk")


def _summarise(thread: ThreadToSummarise) -> None:
    summary = Memory.objects.filter(SUMMARIES, **_place_of(thread)).first()
    covered = int(summary.metadata.get("messages", 0)) if summary else 0
    is_ours = summary is None or (summary.status == Status.ACTIVE and not summary.is_curated)
    is_wanted = is_ours and Policy.of(thread.team_id).summarises and _messages_of(thread).count() >= LONG_THREAD
    window = first_window(_messages_of(thread)[covered:].iterator()) if is_wanted else []
    if window:
        so_far = summary.content if summary else ""
        text = summarise(thread.team_id, so_far, window)
        _save(thread, summary, window, text, covered)
    else:
        ThreadToSummarise.objects.filter(pk=thread.pk).delete()


@atomic_write
def _save(thread: ThreadToSummarise, summary: Memory | None, window: Sequence[Memory], text: str, covered: int) -> None:
    """Save a summary unless what it was made from has changed. The thread stays due until a turn finds nothing left."""
    ThreadToSummarise.objects.filter(pk=thread.pk).update(attempts=0, error="", due_at=timezone.now())
    read = [*window, summary] if summary else window
    now = Memory.objects.filter(pk__in=[memory.pk for memory in read])
    lock_memories(now)
    if etag_of(now) != etag_of(read):
        return
    writer = Actor(Scope(thread.team_id).for_end_user(thread.end_user), Role.AGENT, SUMMARISER)
    writer = writer.working_in(window[0].project)
    fields: dict[str, Any] = {
        "content": text,
        "metadata": {"messages": covered + len(window)},
        "occurred_at": window[-1].occurred_at,
    }
    if summary:
        revise(writer, now.get(pk=summary.pk), Action.EDITED, **fields)
    else:
        new = NewMemory(**fields, kind="summary", thread=thread.thread, tags=thread.tags)
        create(writer, [draft_memory(writer, new)])
