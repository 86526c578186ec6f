"""Reporting a block of code as a run."""

import traceback
import uuid
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from teamlore.errors import TeamloreError
from teamlore.texts import storable

_ERROR_CHARACTERS = 10_000


@dataclass
class RunRecorder:
    run_id: str
    agent_id: str | None = None
    steps: list[dict[str, Any]] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)

    def step(self, id: str, output: Any = None, *, writes: Sequence[Mapping[str, Any]] = ()) -> None:
        """Note a finished step, and the keyed memories to write from its output."""
        self.steps.append({"id": id, "output": output, "persistent_memory": {"writes": list(writes)}})

    def report(self, error: Exception | None = None) -> dict[str, Any]:
        """The arguments for `report_run`."""
        if error is None:
            return {"run_id": self.run_id, "status": "succeeded", "steps": self.steps, **self.details}
        where = traceback.extract_tb(error.__traceback__)[-1].name
        last_step = {"id": where, "error": storable(f"{type(error).__name__}: {error}"[:_ERROR_CHARACTERS])}
        return {"run_id": self.run_id, "status": "failed", "steps": [*self.steps, last_step], **self.details}


_current_run: ContextVar[RunRecorder | None] = ContextVar("teamlore_run", default=None)


def in_run(fields: Mapping[str, Any], *, takes_agent: bool = True) -> dict[str, Any]:
    """A call inside a run's block carries its id and its agent, so that it can be traced and reverted."""
    if run := _current_run.get():
        return {"run_id": run.run_id, "agent_id": run.agent_id if takes_agent else None, **fields}
    return dict(fields)


@contextmanager
def recording(title: str, fields: dict[str, Any]) -> Iterator[RunRecorder]:
    run_id = fields.pop("run_id", None) or uuid.uuid4().hex
    run = RunRecorder(run_id, fields.get("agent_id"), details={"title": title, **fields})
    outer = _current_run.set(run)
    try:
        yield run
    finally:
        _current_run.reset(outer)


def warn_unreported(failure: TeamloreError) -> None:
    """It is not raised, since the block's own error matters more."""
    warnings.warn(f"The failed run was not reported to Teamlore: {failure}", stacklevel=4)
