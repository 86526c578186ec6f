"""A run as a language model is shown it: within a size, and without the context that it quotes."""

import json
from typing import Any

from apps.context.markup import without_blocks
from apps.runs.inputs import RunReport, Step

_CHARACTERS = 24_000
_MOST_STEPS = 40


def transcript_of(report: RunReport) -> dict[str, Any]:
    steps = report.steps[-_MOST_STEPS:]
    share = _CHARACTERS // (len(steps) + 1)

    def brief(value: Any) -> str:
        own = _without_context(value)
        text = own if isinstance(own, str) else json.dumps(own, ensure_ascii=False)
        return text[:share]

    def shown(step: Step) -> dict[str, str]:
        parts = {"output": step.output, "error": step.error}
        return {"id": step.id} | {name: brief(part) for name, part in parts.items() if part}

    return {
        "title": report.title,
        **({} if report.input is None else {"input": brief(report.input)}),
        "steps": [shown(step) for step in steps],
    }


def _without_context(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_context(child) for name, child in value.items()}
    if isinstance(value, list):
        return [_without_context(child) for child in value]
    return without_blocks(value) if isinstance(value, str) else value
