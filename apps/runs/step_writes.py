"""Keyed memories written from steps' outputs. A template only looks values up."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pydantic.alias_generators import to_camel

from apps.core.actor import Actor
from apps.core.errors import Invalid, TeamloreError
from apps.memories.keys.values import KeyedValue, lock_keys, store_keyed
from apps.memories.models import Status
from apps.memories.writing.storing import STAYS_REJECTED
from apps.runs.inputs import RunReport, Step, StepWrite

_VARIABLE = re.compile(r"\{\{(.*?)\}\}", re.DOTALL)


def make_writes(writer: Actor, report: RunReport) -> list[dict[str, Any]]:
    """Make each step's writes and give their outcomes. An outcome names the key's template, never the run's data."""
    outcomes, writes = [], []
    for step in report.steps:
        for settings in step.persistent_memory.writes:
            template = settings.get("key") if isinstance(settings, dict) else None
            outcomes.append(
                outcome := {"step_id": step.id, "key": str(template or ""), "memory_id": None, "error": None}
            )
            with _noting_errors(outcome):
                writes.append((outcome, _as_keyed_value(report, step, settings)))
    lock_keys(writer, [write for _, write in writes])
    for outcome, write in writes:
        with _noting_errors(outcome):
            memory = store_keyed(writer, write)
            outcome["memory_id"] = str(memory.pk)
            outcome["error"] = STAYS_REJECTED if memory.status == Status.REJECTED else None
    return outcomes


@contextmanager
def _noting_errors(outcome: dict[str, Any]) -> Iterator[None]:
    try:
        yield
    except TeamloreError as error:
        outcome["error"] = error.describe(to_camel)


def _as_keyed_value(report: RunReport, step: Step, settings: Any) -> KeyedValue:
    if not isinstance(settings, dict):
        raise Invalid("A write must be an object with a key.")
    write = StepWrite(**settings)
    if step.error:
        raise Invalid("The step failed, so its output is not stored.")
    value = _look_up(step.output, write.value_path) if write.value_path else step.output
    if value is None:
        raise Invalid(f"The step's output has nothing at {write.value_path!r}.", field="valuePath")
    return KeyedValue(
        key=_VARIABLE.sub(lambda variable: _text_of(variable[1].strip(), report, step), write.key),
        value=value,
        scope=write.scope,
        workflow_id=report.workflow_id,
        kind=write.category,
        confidence=None if write.confidence is None else write.confidence / 100,
        merge=write.merge,
        tags=report.tags,
        run_id=report.run_id,
    )


def _text_of(variable: str, report: RunReport, step: Step) -> str:
    roots = {"input": report.input, "output": step.output, "steps": {each.id: each.output for each in report.steps}}
    value = _look_up(roots if variable.partition(".")[0] in roots else report.input, variable)
    if value is None or value == "" or isinstance(value, dict | list):
        raise Invalid(f"The variable {variable!r} is missing, or is not a text or a number.", field="key")
    return value if isinstance(value, str) else json.dumps(value)


def _look_up(node: Any, path: str) -> Any:
    for name in path.split("."):
        children = {str(position): item for position, item in enumerate(node)} if isinstance(node, list) else node
        node = children.get(name) if isinstance(children, dict) else None
    return node
