"""The hook always ends with 0, even on a wrong option: Claude Code takes 2 as an order to block the prompt."""

import contextlib
import json
import os
import sys
import threading
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import Any, NoReturn

from teamlore.claude_code import events
from teamlore.claude_code.session import is_first_time
from teamlore.commands.options import add_context_options, connect, project_if_known, warn
from teamlore.errors import Invalid

HELP = "Answer a coding agent's hook, whose event is on standard input."
#: With the interpreter's own start, the hook is over within two seconds.
_DEFAULT_DEADLINE = 1.3
_LONGEST_DEADLINE = 600
_SECONDS_TO_SAVE = 0.2


def add_arguments(parser: ArgumentParser) -> None:
    add_context_options(parser)
    parser.add_argument("tool", choices=["claude-code"], help="whose event is on standard input")
    parser.add_argument("--learn", action="store_true", help="hand each finished turn to `learn`")
    parser.add_argument("--with-replies", action="store_true", help="send the assistant's replies with later prompts")
    parser.add_argument("--deadline", type=seconds, default=_DEFAULT_DEADLINE, metavar="SECONDS", help="1.3 by default")


def seconds(text: str) -> float:
    if not 0 < float(text) <= _LONGEST_DEADLINE:
        raise ValueError
    return float(text)


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Invalid(f"The hook's command is wrong: {message}.")


def run(arguments: Sequence[str]) -> NoReturn:
    parser = _Parser(prog="teamlore hook", description=HELP)
    add_arguments(parser)
    options: Namespace | Invalid
    try:
        options = parser.parse_args(arguments)
    except Invalid as error:
        options = error
    deadline = getattr(options, "deadline", _DEFAULT_DEADLINE)

    reply = _Reply()
    answering = threading.Thread(target=_answer, args=[options, reply], daemon=True)
    answering.start()
    answering.join(deadline)
    if reply.is_sent:
        answering.join(_SECONDS_TO_SAVE)
    elif answering.is_alive():
        reply.fail("slow", f"No answer came within {deadline:g} s. If the server is only slow, raise --deadline.")
    with contextlib.suppress(OSError):
        reply.send({})
    os._exit(0)  # A normal exit would wait for the thread's hold on standard input.


class _Reply:
    """The one JSON object that Claude Code reads. Its `systemMessage` is all that the user sees of a failure."""

    def __init__(self) -> None:
        self.session_id = ""
        self._notices: list[str] = []
        self._only_once = threading.Lock()

    @property
    def is_sent(self) -> bool:
        return self._only_once.locked()

    def fail(self, subject: str, reason: str) -> None:
        self.notice(subject, f"Going on without the team's memory. {reason}")

    def notice(self, subject: str, message: str) -> None:
        """Each subject is said once in a session, so that one slow answer does not hide a revoked token."""
        warn(message)
        if not self.session_id or is_first_time(self.session_id, subject):
            self._notices.append(f"Teamlore: {message}")

    def send(self, output: dict[str, Any]) -> None:
        """Raises if it is too late, so that nothing is recorded as told."""
        if not self._only_once.acquire(blocking=False):
            raise BrokenPipeError
        if output := output | ({"systemMessage": " ".join(self._notices)} if self._notices else {}):
            events.print_output(output)


def _answer(options: Namespace | Invalid, reply: _Reply) -> None:
    try:
        event = _read_event()
        reply.session_id = str(event["session_id"])
        if isinstance(options, Invalid):
            raise options
        project = project_if_known(events.place_of(event), options, lambda message: reply.notice("git", message))
        events.handle(
            event,
            connect(options, project, retries=0, timeout=options.deadline + 1),
            learns=options.learn,
            with_replies=options.with_replies,
            token_budget=options.budget,
            send=reply.send,
            agent_id=options.agent,
            tags=options.tag,
        )
    except Exception as error:
        failure = options if isinstance(options, Invalid) else error
        reply.fail(type(failure).__name__, str(failure))


def _read_event() -> Any:
    try:
        event = json.loads(sys.stdin.buffer.read())
    except ValueError as error:
        raise Invalid(f"Standard input is not a hook's JSON: {error}.") from None
    events.require_event(event)
    return event
