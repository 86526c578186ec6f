import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.git import Checkout
from tests.support.installation import TEAMLORE, free_port, wait_for
from tests.support.manual import examples

[SETTINGS] = map(json.loads, examples("claude-code.md", "json"))
COMMAND = SETTINGS["hooks"]["UserPromptSubmit"][0]["hooks"][0]["command"]
ASKING = {"hook_event_name": "UserPromptSubmit", "prompt": "How long do refunds take?"}


@pytest.fixture(scope="module", autouse=True)
def refunds(team):
    team.pin(team.add("Never push on a Friday.", tier="decisions").id)
    memory = team.add("Refunds take five days.")
    wait_for(lambda: not team.stats().pending)
    return memory


@pytest.fixture
def shell(environment, tmp_path):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return lambda command, stdin="": subprocess.run(
        command, shell=True, cwd=tmp_path, env=environment | path, input=stdin, capture_output=True, text=True
    )


@pytest.fixture
def hook(shell):
    def run(event, options=""):
        stdin = json.dumps({"session_id": "session-1", "cwd": "/srv/shop"} | event)
        done = shell(f"{COMMAND} --deadline 60 {options}", stdin)
        assert (done.returncode, done.stderr) == (0, "")
        if not done.stdout:
            return ""
        output = json.loads(done.stdout)["hookSpecificOutput"]
        assert output["hookEventName"] == event["hook_event_name"]
        return output["additionalContext"]

    return run


def test_a_session_is_told_each_thing_once_until_it_changes_or_is_compacted(hook, team, refunds):
    at_start = hook({"hook_event_name": "SessionStart", "source": "startup"})
    assert ("Friday" in at_start, "Refunds" in at_start) == (True, False)

    first = hook(ASKING)
    assert ("Friday" in first, "five days" in first) == (False, True)
    assert hook(ASKING) == hook({"hook_event_name": "SessionStart", "source": "resume"}) == ""
    assert "five days" in hook(ASKING | {"session_id": "../another"})

    team.update(refunds.id, content="Refunds take three days.")
    assert "three days" in hook(ASKING)
    assert "Friday" in hook({"hook_event_name": "SessionStart", "source": "compact"})


@pytest.mark.parametrize(("options", "roles"), [("", []), ("--learn", ["user", "assistant"])])
def test_a_finished_turn_is_learned_from_once_and_only_on_request(hook, team, options, roles):
    session = {"session_id": f"turn{options}"}
    hook(ASKING | session, f"--end-user dev {options}")
    for _ in range(2):
        hook({"hook_event_name": "Stop", "last_assistant_message": "A week."} | session, f"--end-user dev {options}")

    assert [each.role for each in team.for_end_user("dev").conversation(task_id=session["session_id"]).items] == roles


@pytest.mark.parametrize(
    ("options", "stdin", "reason"),
    [
        ("--url http://127.0.0.1:{closed}", None, "Check that it runs"),
        ("--url http://127.0.0.1:{silent}", None, "No answer came"),
        ("--token tl_wrong", None, "token"),
        ("--no-such-option", None, "unrecognized"),
        ("", "not JSON", "not a hook's JSON"),
        ("", "[]", "not a hook's event"),
    ],
)
def test_it_never_blocks_the_prompt_and_says_why(shell, options, stdin, reason):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        options = options.format(closed=free_port(), silent=silent.getsockname()[1])
        done = shell(f"{TEAMLORE} hook claude-code {options}", stdin or json.dumps(ASKING | {"session_id": "s"}))

    assert done.returncode == 0
    assert json.loads(done.stdout).keys() == {"systemMessage"}
    assert reason in json.loads(done.stdout)["systemMessage"]
    assert reason in done.stderr


def test_a_failure_is_shown_once_in_a_session(shell):
    def is_shown(session):
        return bool(
            shell(f"{COMMAND} --deadline 60 --token tl_no", json.dumps(ASKING | {"session_id": session})).stdout
        )

    assert [is_shown(each) for each in ("one", "one", "two")] == [True, False, True]


def test_it_imports_neither_django_nor_the_server(shell):
    done = shell(f"PYTHONPROFILEIMPORTTIME=1 {TEAMLORE} hook claude-code", "{}")

    imported = {line.split("|")[-1].strip().split(".")[0] for line in done.stderr.splitlines()}
    assert imported & {"teamlore", "django", "celery", "apps", "project"} == {"teamlore"}


def test_the_context_command_prints_the_block(shell, team):
    command = examples("claude-code.md", "sh")[-1]

    assert shell(command).stdout == team.context("How long do refunds take?").text + "\n"
    assert shell(f"{TEAMLORE} context refunds --budget 0").stderr.startswith("Error: ")


@pytest.mark.parametrize(("options", "is_told"), [("", False), ("--with-replies", True)])
def test_a_follow_up_has_the_earlier_prompts_and_on_request_the_replies(hook, team, options, is_told):
    team.add("Kestrel invoices are numbered by the ledger service.")
    wait_for(lambda: not team.stats().pending)
    session = {"session_id": f"follow-up{options}"}
    hook(ASKING | session | {"prompt": "Open the next ticket in my queue"}, options)
    hook({"hook_event_name": "Stop", "last_assistant_message": "Kestrel invoices are misnumbered"} | session, options)

    assert ("ledger" in hook(ASKING | session | {"prompt": "go on"}, options)) == is_told


def test_an_earlier_prompt_is_a_subject_until_the_session_is_cleared(hook):
    session = {"session_id": "cleared"}
    start, go_on = {"hook_event_name": "SessionStart"} | session, ASKING | session | {"prompt": "go on"}
    hook(ASKING | session)

    hook(start | {"source": "compact"})
    assert "Refunds" in hook(go_on)
    hook(start | {"source": "clear"})
    assert "Refunds" not in hook(go_on)


def test_a_files_rules_are_told_once_and_by_the_project_that_the_file_is_in(hook, team, tmp_path):
    shop, blog = (Checkout(tmp_path / name, f"https://ci:secret@github.com/acme/{name}") for name in ("shop", "blog"))
    team.for_project("github.com/acme/shop").add("Amounts are whole cents.", paths=["/src/"])

    def reading(checkout, name, **more):
        event = {"hook_event_name": "PostToolUse", "session_id": "files", "cwd": str(blog.path), "tool_name": "Read"}
        return hook(event | {"tool_input": {"file_path": str(checkout.path / name)}} | more)

    assert "cents" not in reading(blog, "src/a.py") + reading(shop, "README.md")
    assert "cents" in reading(shop, "src/a.py")
    assert reading(shop, "src/b.py") == ""
    assert "cents" in reading(shop, "src/b.py", agent_id="subagent")


def test_the_documented_command_runs_no_file_of_the_repository(hook, tmp_path):
    (tmp_path / "calendar.py").write_text("raise SystemExit('Imported')")

    assert "Refunds" in hook(ASKING | {"session_id": "shadowed"})


@pytest.mark.parametrize("has_a_transcript", [True, False])
def test_a_blocked_prompt_and_a_tasks_notification_are_not_learned(hook, team, tmp_path, has_a_transcript):
    transcript = tmp_path / "transcript.jsonl"
    session = {"session_id": f"blocked-{has_a_transcript}", "transcript_path": str(transcript)}

    def submit(prompt, entry_type):
        hook(ASKING | session | {"prompt": prompt}, "--learn --end-user dev")
        if has_a_transcript:
            with transcript.open("a") as lines:
                print(json.dumps({"type": entry_type, "message": {"role": "user", "content": prompt}}), file=lines)

    def stop():
        hook({"hook_event_name": "Stop", "last_assistant_message": "Done."} | session, "--learn --end-user dev")

    submit("My password is in this one", "system")
    submit("Fix the build", "user")
    stop()
    submit("Blocked again", "system")
    submit("<task-notification>The tests passed</task-notification>", "user")
    stop()

    learned = team.for_end_user("dev").conversation(task_id=session["session_id"]).items
    assert [each.content for each in learned] == ["Fix the build", "Done."]


def test_what_was_told_with_a_blocked_prompt_is_told_again(hook, tmp_path):
    (transcript := tmp_path / "transcript.jsonl").write_text('{"type": "system"}\n')
    asking = ASKING | {"session_id": "told-in-vain", "transcript_path": str(transcript)}

    assert "Refunds" in hook(asking)
    assert "Refunds" in hook(asking)
