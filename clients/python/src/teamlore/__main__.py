"""`python -m teamlore`: the commands that need only the client."""

import argparse
import contextlib
import dataclasses
import json
import os
import re
import sys
import threading
from collections.abc import Sequence
from datetime import datetime
from typing import NoReturn

from teamlore import Teamlore, TeamloreError, claude_code

#: With the interpreter's own start, the hook is over within two seconds.
_HOOK_SECONDS = 1.3


def main(arguments: Sequence[str]) -> NoReturn:
    if arguments[:1] == ["hook"]:
        _run_hook(arguments)
    options = _parser().parse_args(arguments)
    try:
        _print_context(options)
    except TeamloreError as error:
        sys.exit(f"Error: {error}")
    sys.exit()


def _parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("--url", help="the server; TEAMLORE_URL, or else the one on this machine")
    shared.add_argument("--token", help="a token; TEAMLORE_TOKEN, or else this machine's first")
    shared.add_argument("--end-user", metavar="ID", help="act for this end user")
    shared.add_argument("--agent", metavar="NAME", help="the agent, if the token is bound to none")
    shared.add_argument("--tag", action="append", help="keep to this tag; repeat for more")
    shared.add_argument("--budget", type=int, default=1500, metavar="TOKENS", help="1,500 by default")

    parser = argparse.ArgumentParser(prog="teamlore")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    hook = commands.add_parser("hook", parents=[shared], help="answer a coding agent's hook")
    hook.add_argument("tool", choices=["claude-code"], help="whose event is on standard input")
    hook.add_argument("--learn", action="store_true", help="hand each finished turn to `learn`")
    hook.add_argument("--with-replies", action="store_true", help="send the assistant's replies with later prompts")
    context = commands.add_parser("context", parents=[shared], help="print what the team knows about a task")
    context.add_argument("task", nargs="+", metavar="TASK", help="- is read from standard input")
    context.add_argument("--skill", help="also give the failure lessons of this skill")
    context.add_argument("--curated-only", action="store_true", help="leave out what no person has reviewed")
    context.add_argument("--compact", action="store_true", help="print less markup")
    context.add_argument("--json", action="store_true", help="print JSON, with the memories")
    return parser


def _client(options: argparse.Namespace, retries: int) -> Teamlore:
    client = Teamlore(options.url, options.token, retries=retries)
    return client if options.end_user is None else client.for_end_user(options.end_user)


def _print_context(options: argparse.Namespace) -> None:
    task = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if options.task == ["-"] else " ".join(options.task)
    wanted = {"agent_id": options.agent, "tags": options.tag, "skill": options.skill}
    context = _client(options, retries=3).context(
        task, token_budget=options.budget, curated_only=options.curated_only, compact=options.compact, **wanted
    )
    if options.json:
        print(json.dumps(dataclasses.asdict(context), indent=2, default=datetime.isoformat))
    elif context.text:
        # Memories are others' text, which must not be able to drive a terminal.
        print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", context.text))


def _run_hook(arguments: Sequence[str]) -> NoReturn:
    """Always ends with 0, even on a wrong option: Claude Code takes 2 as an order to block the prompt."""
    hook = threading.Thread(target=_answer_hook, args=[arguments], daemon=True)
    hook.start()
    hook.join(_HOOK_SECONDS)
    if hook.is_alive():
        _explain(f"No answer came within {_HOOK_SECONDS} s.")
    with contextlib.suppress(OSError):
        sys.stdout.flush()
    os._exit(0)  # A normal exit would wait for the thread's hold on standard input.


def _answer_hook(arguments: Sequence[str]) -> None:
    try:
        options = _parser().parse_args(arguments)
        event = json.loads(sys.stdin.buffer.read())
        settings = {"token_budget": options.budget, "agent_id": options.agent, "tags": options.tag}
        client = _client(options, retries=0)
        claude_code.handle(event, client, learns=options.learn, with_replies=options.with_replies, **settings)
    except json.JSONDecodeError as error:
        _explain(f"Standard input is not a hook's JSON: {error}.")
    except Exception as error:
        _explain(str(error))


def _explain(reason: str) -> None:
    print(f"teamlore: Going on without the team's memory. {reason}", file=sys.stderr, flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
