import json
import logging
import subprocess

import pytest
from django.db import connection, transaction
from django.db.migrations.recorder import MigrationRecorder

from apps.core.database import execute
from apps.memories import reading
from project.installation import migrating
from project.installation.home import SetupError
from project.monitoring.log_format import Formatter
from tests.support.cast import post_graphql
from tests.support.installation import TEAMLORE, Installation


def error_of(reply):
    return reply["errors"][0]["extensions"]["code"], reply["errors"][0]["message"]


@pytest.mark.parametrize(
    "document",
    [
        "{ memories(first: 500) { edges { node { revisions(first: 500) { edges { node { content } } } } } } }",
        "query($n: Int! = 500) { memories(first: $n) { edges { node { ...R } } } }"
        " fragment R on Memory { revisions(first: $n) { totalCount } }",
        "{ ...F0 } fragment F40 on Query { viewer { name } }"
        + "".join(f" fragment F{n} on Query {{ ...F{n + 1} ...F{n + 1} }}" for n in range(40)),
    ],
    ids=["pages", "variables", "fragments"],
)
def test_a_request_for_too_many_objects_is_refused(agent, document):
    assert error_of(post_graphql(agent, document))[0] == "LIMIT_EXCEEDED"


def test_a_statement_that_takes_too_long_is_refused(agent, monkeypatch):
    monkeypatch.setattr(reading, "find_memory", transaction.atomic(lambda *_: execute("SELECT pg_sleep(5)")))
    execute("SET LOCAL statement_timeout = 200")

    code, message = error_of(post_graphql(agent, '{ memory(id: "1") { id } }'))

    assert (code, "Narrow it" in message) == ("LIMIT_EXCEEDED", True)


def test_a_log_line_is_json_with_the_request_id_and_without_what_an_error_quotes(agent, monkeypatch, caplog):
    secret = "zebra" + "fish"
    monkeypatch.setattr(reading, "find_memory", lambda *_: {}[secret])
    caplog.handler.setFormatter(Formatter())

    with caplog.at_level(logging.INFO, "teamlore"):
        _, message = error_of(post_graphql(agent, '{ memory(id: "1") { id } }'))

    fault, request = map(json.loads, caplog.text.splitlines())
    assert fault["request_id"] == request["request_id"]
    assert fault["request_id"] in message
    assert fault["exception"].endswith("KeyError")
    assert (request["route"], request["status"], secret in caplog.text) == ("/graphql", 200, False)


def test_a_newer_database_is_refused(db):
    MigrationRecorder(connection).record_applied("memories", "9999_from_the_future")

    for opening in (migrating.migrate, migrating.require_current):
        with pytest.raises(SetupError, match="newer version of Teamlore"):
            opening()


def test_the_deployment_checks_are_clean_behind_tls():
    with Installation(TEAMLORE_HTTPS="1") as installation:
        command = [TEAMLORE, "manage", "check", "--deploy", "--fail-level=WARNING"]
        done = subprocess.run(command, env=installation.env, capture_output=True, text=True)

    assert done.stdout.strip() == "System check identified no issues (1 silenced).", done.stderr
