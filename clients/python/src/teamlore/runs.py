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

#: Calls made inside a run's block carry its id, so that they can be traced and reverted.
current_run_id: ContextVar[str | None] = ContextVar("teamlore_run_id", default=None)


@dataclass
class RunRecorder:
    run_id: str
    steps: list[dict[str, Any]] = field(default_factory=list)

    def step(self, id: str, output: Any = None, *, writes: Sequence[Mapping[str, Any]] = ()) -> None:
        """Note a finished step, and the keyed memories to write from its output."""
        self.steps.append({"id": id, "output": output, "persistent_memory": {"writes": list(writes)}})


@contextmanager
def recording(report: Callable[..., object], title: str, fields: dict[str, Any]) -> Iterator[RunRecorder]:
    run = RunRecorder(fields.pop("run_id", None) or uuid.uuid4().hex)
    outer = current_run_id.set(run.run_id)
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
        current_run_id.reset(outer)
