"""Schemathesis, with a fixed seed."""

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis import GenerationMode
from schemathesis.graphql import nodes, scalar

QUICK = {"phases": [Phase.generate], "suppress_health_check": list(HealthCheck)}


@pytest.fixture(scope="module")
def headers(served):
    api = served.api("fuzzing", "admin")
    api.store([{"content": "Something to find"}])
    return {"Authorization": f"Bearer {api.token}"}


def fuzz(operation, headers, examples, mode=GenerationMode.POSITIVE):
    @settings(max_examples=examples, **QUICK)
    @given(operation.as_strategy(generation_mode=mode))
    def send(case):
        response = case.call(headers=headers)
        assert response.status_code < 500, case.as_curl_command()
        assert '"code": "INTERNAL"' not in response.text, case.as_curl_command()

    send()


def test_rest_has_no_fault_of_its_own(served, headers):
    for operation in schemathesis.openapi.from_url(f"{served.url}/api/v1/openapi.json").get_all_operations():
        fuzz(operation.ok(), headers, 15)
        if operation.ok().method == "post" and "{id}" not in operation.ok().path:
            fuzz(operation.ok(), headers, 15, GenerationMode.NEGATIVE)


def test_graphql_has_no_fault_of_its_own(served, headers):
    scalar("JSON", strategies.text().map(nodes.String) | strategies.integers().map(nodes.Int))
    for operation in schemathesis.graphql.from_url(f"{served.url}/graphql", headers=headers).get_all_operations():
        fuzz(operation.ok(), headers, 5)
