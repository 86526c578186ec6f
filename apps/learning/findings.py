"""A worker's turn at a conversation. The model only suggests: each finding is checked before it is stored."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any
from uuid import UUID

from django.utils import timezone

from apps.context.markup import without_blocks
from apps.core.actor import Actor
from apps.core.database import atomic_write
from apps.core.errors import Conflict, Forbidden, Invalid, LimitExceeded, NotFound
from apps.core.text import storable
from apps.core.work import set_aside, work_through
from apps.graph.facts import NewFact, add_fact
from apps.index.numbers_and_negation import terms_in
from apps.learning import prompts
from apps.learning.models import Learning
from apps.learning.profiles import Update, apply_update, updates_in
from apps.learning.transcripts import as_shown, first_window, is_by_a_person, words_of
from apps.memories import trust
from apps.memories.filters import IN_USE, visible
from apps.memories.inputs import NewMemory
from apps.memories.memory_types import CHUNKS, MESSAGES, SUMMARIES
from apps.memories.models import Citation, Memory, Status
from apps.memories.writing.locking import lock_named
from apps.memories.writing.storing import store_memory
from apps.providers.language import ask, configured_language_model
from apps.runs.novelty import is_known, texts_told
from apps.search.inputs import Search
from apps.search.searching import find
from apps.teams.models import Policy

_LONGEST_STATEMENT = 1000
_MOST_KNOWN, _KNOWN_PER_MESSAGE, _LEAST_CLOSENESS, _KNOWN_CHARACTERS = 12, 3, 0.25, 300
#: The share of a statement's terms that its message, or the one that this answers, must hold.
_LEAST_GROUNDED = 0.4
#: The share that may come from an assistant's words alone.
_MOST_LENT = 1 / 3
_MAY_BE_KNOWN = IN_USE & ~CHUNKS & ~MESSAGES & ~SUMMARIES


@dataclass(frozen=True)
class _Checked:
    finding: prompts.Finding
    statement: str
    message: Memory
    replaces: Memory | None


def learn_from_due_conversations() -> None:
    if configured_language_model():
        work_through(Learning.objects.all(), _read_next_window, set_aside)


def _read_next_window(learning: Learning) -> None:
    """Learn from one window of messages. A long conversation then holds up no other, and no window is read twice."""
    writer = learning.writer.limited_to(learning.tags or None)
    unread = learning.message_ids[learning.messages_read :]
    standing = Memory.objects.filter(status=Status.ACTIVE).in_bulk(unread)
    window = first_window(standing[pk] for pk in unread if pk in standing)
    policy = Policy.of(learning.team_id)
    with timezone.override(policy.time_zone):
        passed = _findings_in(learning, writer, window, policy) if any(map(_may_teach, window)) else []
        updates = updates_in(window, learning.writer, policy) if any(map(is_by_a_person, window)) else []
    messages_read = learning.message_ids.index(window[-1].pk) + 1 if window else len(learning.message_ids)
    _save(learning, writer, passed, updates, messages_read)


def _may_teach(message: Memory) -> bool:
    return is_by_a_person(message) and bool(terms_in(words_of(message)))


def _findings_in(learning: Learning, writer: Actor, window: Sequence[Memory], policy: Policy) -> list[_Checked]:
    known = dict(enumerate(_known_around(writer, window), 1))
    messages = dict(enumerate(window, 1))
    data = {
        "known": [{"number": number, "text": memory.content[:_KNOWN_CHARACTERS]} for number, memory in known.items()],
        "messages": [{"number": number, **as_shown(message)} for number, message in messages.items()],
    }
    prompt = prompts.with_teams_instructions(prompts.LEARNING, policy.learning_instructions)
    findings = ask(learning.team_id, prompt, data, prompts.Findings).findings

    told = texts_told(writer, learning.run_id) if learning.run_id else []
    passed = []
    for finding in findings[: prompts.MOST_FINDINGS]:
        statement = " ".join(storable(finding.statement).split())
        message = _source_of(statement, finding.message, messages) if len(statement) <= _LONGEST_STATEMENT else None
        if message and not is_known(writer, statement, told):
            told.append(statement)
            older = known.get(finding.replaces or 0)
            replaces = older if older and _may_replace(message, older) else None
            passed.append(_Checked(finding, statement, message, replaces))
    return passed


def _known_around(writer: Actor, window: Sequence[Memory]) -> list[Memory]:
    searches = (Search(query=words_of(message), limit=_KNOWN_PER_MESSAGE) for message in window if _may_teach(message))
    hits = [hit for search in searches for hit in find(writer, search, _MAY_BE_KNOWN).hits]
    related = [hit for hit in hits if hit.similarity is None or hit.closeness >= _LEAST_CLOSENESS]
    return list(dict.fromkeys(hit.memory for hit in sorted(related, key=lambda hit: -hit.score)))[:_MOST_KNOWN]


def _source_of(statement: str, number: int, messages: dict[int, Memory]) -> Memory | None:
    """The person's message that best supports a statement.

    Models miscount, so the message that they name only breaks a tie.
    """
    terms = terms_in(statement)
    held = {place: terms & terms_in(f"{each.author} {words_of(each)}") for place, each in messages.items()}
    spoken = [place for place, message in messages.items() if _may_teach(message)]
    best = max(spoken, key=lambda place: (len(held[place]), place == number))
    borne_out = held[best]
    if borne_out and (question := messages.get(best - 1)) and words_of(question).endswith("?"):
        borne_out |= held[best - 1]  # A short answer, such as "Lisbon", leans on its question.
    # An assistant repeats a person's words in its own advice, so those alone do not make a statement theirs.
    machines = (terms_in(without_blocks(each.content)) for each in messages.values() if not is_by_a_person(each))
    only_by_machines = terms & set().union(*machines) - borne_out
    is_grounded = len(borne_out) >= _LEAST_GROUNDED * len(terms) and len(only_by_machines) <= _MOST_LENT * len(terms)
    return messages[best] if terms and is_grounded else None


def _may_replace(message: Memory, older: Memory) -> bool:
    return older.end_user == message.end_user and older.occurred_at <= message.occurred_at and not older.key


@atomic_write
def _save(
    learning: Learning, writer: Actor, passed: Sequence[_Checked], updates: Sequence[Update], messages_read: int
) -> None:
    if not Learning.objects.filter(pk=learning.pk).exclude(due_at=None).select_for_update().values("pk"):
        return
    # A message that was deleted, changed or reverted while the model was at work teaches nothing.
    writes: list[tuple[Memory, Callable[[], Memory | None]]] = []
    writes += [(each.message, partial(_store, learning, writer, each)) for each in passed]
    writes += [(each.message, partial(apply_update, learning.writer, each, learning.run_id)) for each in updates]
    cited = [message.pk for message, _ in writes]
    lock_named(writer, cited + [each.replaces.pk for each in passed if each.replaces])
    unchanged = set(visible(writer).filter(pk__in=cited).values_list("pk", "revision"))
    learned = list[UUID]()
    for message, write in writes:
        with contextlib.suppress(Conflict, Forbidden, Invalid, LimitExceeded, NotFound):
            if (message.pk, message.revision) in unchanged and (memory := write()):
                learned.append(memory.pk)
    Learning.objects.filter(pk=learning.pk).update(
        memory_ids=list(dict.fromkeys([*learning.memory_ids, *learned])),
        messages_read=messages_read,
        due_at=None if messages_read == len(learning.message_ids) else timezone.now(),
        attempts=0,
        error="",
    )


@atomic_write
def _store(learning: Learning, writer: Actor, checked: _Checked) -> Memory:
    shared = {"tags": learning.tags, "run_id": learning.run_id}
    if fact := _as_fact(checked, shared):
        memory = add_fact(writer, fact).memory
    else:
        own = {"kind": checked.finding.kind, "supersedes": checked.replaces.pk if checked.replaces else None}
        new = NewMemory(content=checked.statement, occurred_at=checked.message.occurred_at, **own, **shared)
        memory = store_memory(writer, new).memory
    # If the statement only repeats a memory that someone else wrote, that memory gets no citation.
    if trust.may_change(writer, memory):
        Citation.objects.get_or_create(memory=memory, message=checked.message)
    return memory


def _as_fact(checked: _Checked, shared: dict[str, Any]) -> NewFact | None:
    """A finding as a graph fact, if it links two things that its statement names. Otherwise None.

    A preference never becomes a fact, since context treats preferences apart.
    """
    link, said = checked.finding.link, checked.statement.casefold()
    if link is None or checked.replaces or checked.finding.kind != "fact":
        return None
    if link.source == link.target or not all(name.casefold() in said for name in (link.source, link.target)):
        return None
    ends = {"source_entity": link.source, "target_entity": link.target, "relation_type": link.relation}
    try:
        return NewFact(**ends, fact=checked.statement, valid_at=checked.message.occurred_at, **shared)
    except (Invalid, LimitExceeded):
        return None
