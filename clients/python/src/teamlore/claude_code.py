"""Claude Code's hooks: context at a session's start and at each prompt, and learning from finished turns."""

import contextlib
import hashlib
import json
import tempfile
import time
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import platformdirs

from teamlore.client import Teamlore
from teamlore.errors import Invalid
from teamlore.texts import as_task, storable

#: Claude Code shows only a preview of more than 10,000 characters, and a token is at most four.
LARGEST_BUDGET = 2500
_MOST_MARKS = 5000
_RECENT_TURNS = 8
_CHARACTERS_OF_A_TURN = 500
_KEPT_SECONDS = 30 * 24 * 3600
#: After these, the model no longer has what it was told.
_FRESH_STARTS = ("startup", "clear", "compact")
_NEW_CONVERSATIONS = ("startup", "clear")


@dataclass
class _Session:
    """What one run of the hook leaves for the next."""

    marks: list[str] = field(default_factory=list)
    #: Of the turn in progress, kept only for learning.
    prompts: list[str] = field(default_factory=list)
    #: The starts of the last turns, oldest first. They tell the server what a follow-up is about.
    recent: list[dict[str, str]] = field(default_factory=list)

    def add_turn(self, role: str, text: str) -> None:
        turn = {"role": role, "content": text[:_CHARACTERS_OF_A_TURN]}
        if text and [turn] != self.recent[-1:]:
            self.recent = [*self.recent, turn][-_RECENT_TURNS:]


def handle(
    event: Any, client: Teamlore, *, learns: bool, token_budget: int, with_replies: bool = False, **fields: Any
) -> None:
    """Prints what Claude Code should add to the conversation, if anything. `fields` are `agent_id` and `tags`."""
    if not (isinstance(event, dict) and event.get("hook_event_name") and event.get("session_id")):
        raise Invalid("Standard input is not a hook's event: it has no hook_event_name or session_id.")
    if token_budget > LARGEST_BUDGET:
        raise Invalid(f"Claude Code cuts off a context of over {LARGEST_BUDGET:,} tokens. Lower the budget.")
    name, session_id = event["hook_event_name"], str(event["session_id"])
    file = _folder() / hashlib.sha256(f"{client.end_user} {session_id}".encode()).hexdigest()
    session = _load(file)
    fields["run_id"] = session_id

    if name == "Stop":
        prompts, reply = session.prompts, _fitted(event.get("last_assistant_message"))
        if with_replies:
            session.add_turn("assistant", reply)
        _save(file, replace(session, prompts=[]))
        if learns and prompts:
            turn = [*(("user", each) for each in prompts), ("assistant", reply)]
            client.learn([{"role": role, "content": text} for role, text in turn if text], thread=session_id, **fields)
        return
    recent = []
    if name == "SessionStart":
        _remove_old_sessions()
        if event.get("source") in _FRESH_STARTS:
            session.marks = []
        if event.get("source") in _NEW_CONVERSATIONS:
            session.recent = []
        task = f"Begin work on the project {Path(event.get('cwd') or '.').resolve().name}"
    elif name == "UserPromptSubmit":
        task, recent = _fitted(event.get("prompt")), session.recent
        session.add_turn("user", task)
        if learns and task and task not in session.prompts:  # An interrupted turn is often sent again.
            session.prompts.append(task)
    else:
        return
    _save(file, session)  # Now, in case the server does not answer.
    if not task:
        return

    context = client.context(
        task, recent=recent, compact=True, token_budget=token_budget, already_told=session.marks, **fields
    )
    if context.text:
        output = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context.text}}
        print(json.dumps(output), flush=True)
        _save(file, replace(session, marks=[*session.marks, *context.marks][-_MOST_MARKS:]))


def _fitted(text: Any) -> str:
    return as_task(storable(text).strip()) if isinstance(text, str) else ""


def _folder() -> Path:
    return platformdirs.user_cache_path("teamlore") / "claude-code"


def _load(file: Path) -> _Session:
    try:
        return _Session(**json.loads(file.read_bytes()))
    except (OSError, ValueError, TypeError):  # At worst, something is told twice.
        return _Session()


def _save(file: Path, session: _Session) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=file.parent, delete=False) as draft:  # Only its owner can read it.
        json.dump(asdict(session), draft)
    Path(draft.name).replace(file)


def _remove_old_sessions() -> None:
    for file in _folder().glob("*"):
        with contextlib.suppress(OSError):
            if file.stat().st_mtime < time.time() - _KEPT_SECONDS:
                file.unlink()
