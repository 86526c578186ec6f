"""Context at a session's start, at each prompt and for each file, and learning from finished turns."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from teamlore.claude_code import transcript
from teamlore.claude_code.session import CHARACTERS_OF_A_TURN, Prompt, Session, SessionFile, remove_old_sessions
from teamlore.client import Teamlore
from teamlore.errors import Invalid
from teamlore.repository import Repository
from teamlore.texts import as_task, storable

#: Claude Code shows only a preview of more than 10,000 characters, and a token is at most four.
LARGEST_BUDGET = 2500
FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write", "NotebookEdit")
#: After these, the model no longer has what it was told.
_FRESH_STARTS = ("startup", "clear", "compact")
_NEW_CONVERSATIONS = ("startup", "clear")
#: Claude Code submits a background task's report as if it were a prompt.
_NOT_THE_USERS = "<task-notification>"

Event = dict[str, Any]


def print_output(output: dict[str, Any]) -> None:
    print(json.dumps(output), flush=True)


def handle(
    event: Any,
    client: Teamlore,
    *,
    learns: bool,
    token_budget: int,
    with_replies: bool = False,
    send: Callable[[dict[str, Any]], None] = print_output,
    **fields: Any,
) -> None:
    """Sends what Claude Code should add to the conversation, if anything. `fields` are `agent_id` and `tags`."""
    require_event(event)
    if token_budget > LARGEST_BUDGET:
        raise Invalid(f"Claude Code cuts off a context of over {LARGEST_BUDGET:,} tokens. Lower the budget.")
    fields["run_id"] = str(event["session_id"])
    # A subagent has a conversation of its own, and has not seen what its parent was told.
    file = SessionFile(client.end_user, fields["run_id"], event.get("agent_id"))
    with file.locked() as session:
        hook = _Hook(event, client, file, session, token_budget, fields, send)
        match event["hook_event_name"]:
            case "SessionStart":
                hook.start()
            case "UserPromptSubmit":
                hook.prompt(learns=learns)
            case "PreToolUse" | "PostToolUse":
                hook.touch_file()
            case "Stop":
                hook.stop(learns=learns, with_replies=with_replies)


def require_event(event: Any) -> None:
    if not (isinstance(event, dict) and event.get("hook_event_name") and event.get("session_id")):
        raise Invalid("Standard input is not a hook's event: it has no hook_event_name or session_id.")


def place_of(event: Event) -> Path:
    """The file that the agent reads or edits, or else the folder that it works in."""
    folder = Path(event.get("cwd") or ".")
    given = event.get("tool_input") if event.get("tool_name") in FILE_TOOLS else None
    file = given.get("file_path") or given.get("notebook_path") if isinstance(given, dict) else None
    return (folder / (file or "")).resolve()


@dataclass
class _Hook:
    event: Event
    client: Teamlore
    file: SessionFile
    session: Session
    token_budget: int
    fields: dict[str, Any]
    send: Callable[[dict[str, Any]], None]

    def start(self) -> None:
        remove_old_sessions()
        if self.event.get("source") in _FRESH_STARTS:
            self.session.marks = []
        if self.event.get("source") in _NEW_CONVERSATIONS:
            self.session.recent, self.session.open_prompts = [], []
        self.file.save(self.session)
        name = (self.client.project or place_of(self.event).name).rpartition("/")[2]
        self._tell(f"Begin work on the project {name}")

    def prompt(self, *, learns: bool) -> None:
        self._forget_blocked_prompts()
        text, recent = _fitted(self.event.get("prompt")), self.session.recent
        task = "" if text.startswith(_NOT_THE_USERS) else text
        prompt = Prompt(str(self.event.get("prompt_id") or ""), task if learns else task[:CHARACTERS_OF_A_TURN])
        # Without --learn there may be no Stop hook to close the earlier ones, and no use for them.
        self.session.open_prompts = [*(self.session.open_prompts if learns else []), prompt]
        self.session.add_turn("user", task)
        self.file.save(self.session)  # Now, in case the server does not answer.
        if task:
            self._tell(task, prompt, recent=recent)

    def touch_file(self) -> None:
        file, folder = place_of(self.event), Path(self.event.get("cwd") or ".").resolve()
        repository = Repository.containing(file)
        root = repository.root if repository else folder
        if file != folder and file.is_relative_to(root):
            path = storable(file.relative_to(root).as_posix())
            self._tell(path, paths=[path], min_chance=1)  # Only what is certain: its rules, and notes that name it.

    def stop(self, *, learns: bool, with_replies: bool) -> None:
        prompts = self.session.open_prompts if self._forget_blocked_prompts() else self._prompts_of_this_turn()
        texts = list(dict.fromkeys(each.text for each in prompts if each.text))  # An interrupted one is often resent.
        reply = _fitted(self.event.get("last_assistant_message"))
        if with_replies:
            self.session.add_turn("assistant", reply)
        self.session.open_prompts = []
        self.file.save(self.session)
        if learns and texts:
            turn = [*(("user", each) for each in texts), ("assistant", reply)]
            messages = [{"role": role, "content": text} for role, text in turn if text]
            self.client.learn(messages, thread=self.fields["run_id"], **self.fields)

    def _forget_blocked_prompts(self) -> bool:
        """False where there is no transcript to go by."""
        prompts = self.session.open_prompts
        accepted = transcript.prompts_in(self.event.get("transcript_path")) if prompts else None
        if accepted is None:
            return False
        for prompt in list(prompts):
            if not any(prompt.text[:CHARACTERS_OF_A_TURN] in each for each in accepted):
                self.session.forget(prompt)
        return True

    def _prompts_of_this_turn(self) -> list[Prompt]:
        """An earlier one was interrupted or blocked, and nothing says which."""
        prompts = self.session.open_prompts
        return [each for each in prompts if each.id in ("", self.event.get("prompt_id") or each.id)][-1:]

    def _tell(self, task: str, prompt: Prompt | None = None, **more: Any) -> None:
        context = self.client.context(
            task, compact=True, token_budget=self.token_budget, already_told=self.session.marks, **self.fields, **more
        )
        if context.text:
            name = self.event["hook_event_name"]
            self.send({"hookSpecificOutput": {"hookEventName": name, "additionalContext": context.text}})
            self.session.add_marks(context.marks)
            if prompt:
                prompt.marks = context.marks
            self.file.save(self.session)


def _fitted(text: Any) -> str:
    return as_task(storable(text).strip()) if isinstance(text, str) else ""
