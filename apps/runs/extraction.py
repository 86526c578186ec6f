"""Proposing memories from what a run produced."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from apps.core import limits
from apps.core.actor import Actor
from apps.core.ids import digest_of
from apps.core.text import storable
from apps.memories.keys.values import DEFAULT_KIND, KeyedValue, is_taken, lock_keys, store_keyed
from apps.memories.models import KeyScope
from apps.providers.language import ask, configured_language_model
from apps.runs.inputs import RunReport
from apps.runs.models import Run, RunStatus
from apps.runs.novelty import is_known, texts_told
from apps.runs.transcript import transcript_of

_DEFAULT_CATEGORIES = ["fact", "insight", "preference", "outcome"]
_KEY_CHARACTERS = 60
_INSTRUCTIONS = """\
You are given the record of a finished run. List what it found out that would help later runs, at most
`most` items. Leave out how the run itself went. If it found out nothing, list nothing.

- statement: one full sentence that is clear without the record, with its names and numbers.
- key: two to four words that name what the statement is about.
- category: one of `categories`.
- applies_beyond_this_workflow: whether other workflows could use it too.
- confidence: from 0 to 100, how sure the record makes it."""


class Finding(BaseModel):
    statement: str
    key: str
    category: str
    applies_beyond_this_workflow: bool
    confidence: int


class Findings(BaseModel):
    findings: list[Finding]


def reason_to_skip(report: RunReport) -> str:
    if report.status == RunStatus.FAILED:
        return "a failed run leaves a lesson instead"
    if not configured_language_model():
        return "no language model is configured; set TEAMLORE_LLM"
    return "" if _scopes(report) else "the workflow scope needs the run's workflowId"


def extract(run: Run, report: RunReport) -> list[KeyedValue]:
    """What is new in the run, as writes to make."""
    settings, writer = report.persistent_memory_config, run.writer.limited_to(run.tags or None)
    categories = settings.categories or _DEFAULT_CATEGORIES
    data = {"most": settings.max_per_extraction, "categories": categories, "run": transcript_of(report)}
    findings = ask(run.team_id, _INSTRUCTIONS, data, Findings, settings.extraction_model_tier).findings

    told = texts_told(run.writer, run.run_id)
    writes: list[KeyedValue] = []
    for finding in findings[: limits.EXTRACTED_MEMORIES]:
        statement = storable(finding.statement).strip()[: limits.NOTE_CHARACTERS]
        if statement and finding.category.lower() in categories and not is_known(writer, statement, told):
            told.append(statement)
            writes.append(_as_write(run, report, finding, statement))
    return writes[: settings.max_per_extraction]


def store_extracted(writer: Actor, writes: Sequence[KeyedValue]) -> int:
    """Store findings and give their number. A key that is taken gets a suffix, so a model never overwrites a value."""
    stored = 0
    lock_keys(writer, writes)
    for write in writes:
        keys = [write.key, f"{write.key}_{digest_of(write.value, write.tags).hex[:6]}"]
        choices = [write.model_copy(update={"key": key}) for key in keys]
        free = [choice for choice in choices if not is_taken(writer, choice)]
        if free:
            store_keyed(writer, free[0])
            stored += 1
    return stored


def _scopes(report: RunReport) -> list[KeyScope]:
    wanted = report.persistent_memory_config.scopes or [KeyScope.WORKFLOW if report.workflow_id else KeyScope.WORKSPACE]
    return [scope for scope in wanted if report.workflow_id or scope == KeyScope.WORKSPACE]


def _as_write(run: Run, report: RunReport, finding: Finding, statement: str) -> KeyedValue:
    scope = KeyScope.WORKSPACE if finding.applies_beyond_this_workflow else KeyScope.WORKFLOW
    return KeyedValue(
        key="_".join(re.findall(r"[^\W_]+", finding.key.lower()))[:_KEY_CHARACTERS] or DEFAULT_KIND,
        value=statement,
        scope=scope if scope in _scopes(report) else _scopes(report)[0],
        workflow_id=run.workflow_id,
        kind=finding.category,
        confidence=min(max(finding.confidence, 0), 100) / 100,
        tags=run.tags,
        run_id=run.run_id,
        expected_revision=0,
    )
