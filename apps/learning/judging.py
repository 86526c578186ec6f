"""A model's opinion of how a new proposal stands to the memories most like it. It changes none of them."""

from collections.abc import Sequence

from django.utils import timezone

from apps.core.actor import Actor
from apps.core.database import atomic_write, lock_rows
from apps.core.work import set_aside, work_through
from apps.learning import prompts
from apps.memories.memory_types import MemoryTypes
from apps.memories.models import Judgement, Memory, Status, Verdict
from apps.providers.language import ask, configured_language_model
from apps.search.similar import may_repeat_or_replace
from apps.teams.models import Policy

_CHARACTERS_SHOWN = 1000


def on_revision(actor: Actor, memories: Sequence[Memory]) -> None:
    notes = [each for each in memories if each.revision == 1 and each.type == MemoryTypes.NOTE and not each.is_curated]
    if notes and configured_language_model() and Policy.of(actor.team_id).judges:
        due = {"due_at": timezone.now(), **Judgement.writer_fields(actor)}
        Judgement.objects.bulk_create(Judgement(memory=note, **due) for note in notes)


def judge_due_proposals() -> None:
    if configured_language_model():
        work_through(Judgement.objects.select_related("memory"), _judge, set_aside, team="memory__team")


def judge(team_id: int, older: str, newer: str) -> Verdict:
    statements = {"older": older[:_CHARACTERS_SHOWN], "newer": newer[:_CHARACTERS_SHOWN]}
    return ask(team_id, prompts.JUDGING, statements, prompts.Opinion).verdict


def _judge(judgement: Judgement) -> None:
    proposal, other, verdict = judgement.memory, None, ""
    is_wanted = proposal.status == Status.ACTIVE and Policy.of(proposal.team_id).judges
    writer = judgement.writer_for(proposal).limited_to(proposal.tags or None)
    hits = may_repeat_or_replace(writer, proposal) if is_wanted else []
    for hit in hits:
        if hit.memory.end_user == proposal.end_user and hit.memory.occurred_at <= proposal.occurred_at:
            opinion = judge(proposal.team_id, hit.memory.content, proposal.content)
            if other is None or opinion != Verdict.BESIDE:
                other, verdict = hit.memory, opinion
            if opinion != Verdict.BESIDE:
                break
    _save(judgement, other, verdict)


@atomic_write
def _save(judgement: Judgement, other: Memory | None, verdict: str) -> None:
    if other and not lock_rows(Memory.objects.filter(pk=other.pk, content=other.content)):
        other, verdict = None, ""
    Judgement.objects.filter(pk=judgement.pk).update(other=other, verdict=verdict, due_at=None, error="")
