"""The lesson that each failed run leaves."""

from pydantic import BaseModel

from apps.core.actor import Actor, Role
from apps.core.ids import digest_of
from apps.core.scope import Scope
from apps.core.text import fold_case, storable
from apps.memories.inputs import NewMemory
from apps.memories.memory_types import FAILURE_EXTRACTOR
from apps.memories.models import Memory, Tier
from apps.memories.writing.changes import create
from apps.memories.writing.storing import draft_memory
from apps.providers.language import LanguageModelFailed, ask
from apps.runs.inputs import RunReport, Step
from apps.runs.models import Run
from apps.runs.transcript import transcript_of

_PART_CHARACTERS = 1000
_INSTRUCTIONS = """\
You are given the record of a run that failed. Write a lesson for the agent that will do the next such run.

- cause: one sentence that says what went wrong, with the error's own names and codes.
- next_time: one sentence that says what to do differently.

Use only what the record shows."""


class Summary(BaseModel):
    cause: str
    next_time: str


def summarise(run: Run, report: RunReport) -> Summary:
    summary = ask(run.team_id, _INSTRUCTIONS, transcript_of(report), Summary)
    if not (summary.cause.strip() and summary.next_time.strip()):
        raise LanguageModelFailed("The language model gave an empty lesson.")
    return summary


def store_lesson(run: Run, report: RunReport, summary: Summary | None) -> Memory:
    """Store a failed run's lesson. It is the one curated write that no curator makes, so it awaits review."""
    step = next((step for step in reversed(report.steps) if step.error), None)
    failure = digest_of(step.id, fold_case(step.error)) if step else digest_of(report.title)
    # The lesson is written under the reporter's token and agent, so that reverting either takes it back.
    scope = Scope(run.team_id).for_end_user(run.end_user)
    extractor = Actor(scope, Role.AGENT, FAILURE_EXTRACTOR, run.writer_agent, run.writer_token, run.asked_at)
    extractor = extractor.working_in(run.writer_project)
    new = NewMemory(
        content=_text_of(report, step, summary),
        kind="error",
        tags=run.tags,
        metadata={"failure": failure.hex, "summarised": summary is not None},
        run_id=run.run_id,
        occurred_at=run.created_at,
    )
    [lesson] = create(
        extractor, [draft_memory(extractor, new, tier=Tier.FAILURES, skill=run.skill, awaits_review=True)]
    )
    return lesson


def _text_of(report: RunReport, step: Step | None, summary: Summary | None) -> str:
    what = f'"{_brief(report.title)}" failed' + (f' at step "{step.id}"' if step else "")
    if summary:
        return f"{what}. Cause: {_brief(summary.cause)} Next time: {_brief(summary.next_time)}"
    return f"Unsummarised: {what}" + (f": {_brief(step.error)}" if step else ".")


def _brief(text: str) -> str:
    """A traceback's point is at its end, so both ends are kept."""
    text, half = storable(text).strip(), _PART_CHARACTERS // 2
    return text if len(text) <= _PART_CHARACTERS else f"{text[:half]} [...] {text[-half:]}"
