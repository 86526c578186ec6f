"""Reporting a block of code as a run."""

import traceback
import uuid
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any

from teamlore.errors import TeamloreError

_ERROR_CHARACTERS = 10_000


@dataclass
class RunRecorder:
    run_id: str
    agent_id: str | None = None
    steps: list[dict[str, Any]] = field(default_factory=list)

    def step(self, id: str, output: Any = None, *, writes: Sequence[Mapping[str, Any]] = ()) -> None:
        """Note a finished step, and the keyed memories to write from its output."""
        self.steps.append({"id": id, "output": output, "persistent_memory": {"writes": list(writes)}})


_current_run: ContextVar[RunRecorder | None] = ContextVar("teamlore_run", default=None)


def in_run(fields: Mapping[str, Any], *, takes_agent: bool = True) -> dict[str, Any]:
    """A call inside a run's block carries its id and its agent, so that it can be traced and reverted."""
    if run := _current_run.get():
        return {"run_id": run.run_id, "agent_id": run.agent_id if takes_agent else None, **fields}
    return dict(fields)


@contextmanager
def recording(report: Callable[..., object], title: str, fields: dict[str, Any]) -> Iterator[RunRecorder]:
    run = RunRecorder(fields.pop("run_id", None) or uuid.uuid4().hex, fields.get("agent_id"))
    outer = _current_run.set(run)
    try:
        yield run
    except Exception as error:
        where = traceback.extract_tb(error.__traceback__)[-1].name
        message = (
            f"{type(error).__name__}: {error}"[:_ERROR_CHARACTERS].encode(errors="replace").decode().replace("\0", "")
        )
        try:
            report(run.run_id, "failed", title, steps=[*run.steps, {"id": where, "error": message}], **fields)
        except TeamloreError as failure:  # The block's own error matters more.
            warnings.warn(f"The failed run was not reported to Teamlore: {failure}", stacklevel=3)
        raise
    else:
        report(run.run_id, "succeeded", title, steps=run.steps, **fields)
    finally:
        _current_run.reset(outer)
