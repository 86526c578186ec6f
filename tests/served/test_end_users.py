"""Acting for an end user through the client, the command line and the stdio bridge."""

import asyncio
import json
import subprocess

import pytest
from mcp import Client, StdioServerParameters
from teamlore import Invalid, Teamlore

from tests.support.installation import TEAMLORE

ZOE = "Zo\u00eb/7 %41"


def test_every_door_means_the_same_end_user(served, tmp_path):
    token = served.api("doors", "curator").token
    remote = ["--url", served.url, "--token", token, "--end-user", ZOE]

    async def add_over_stdio():
        async with Client(StdioServerParameters(command=TEAMLORE, args=["mcp", *remote], env=served.env)) as client:
            await client.call_tool("memory_add", {"content": "From the bridge"})

    asyncio.run(add_over_stdio())
    served.run("add", "From the command line", *remote)
    with Teamlore(served.url, token) as team:
        with team.for_end_user(ZOE) as zoe:
            zoe.add("From the client")
        assert team.memories().items == []
        for missing in (None, "", " "):
            with pytest.raises(Invalid):
                team.for_end_user(missing).memories()

    bound = served.run("token", "create", "--team", "doors", "--role", "reader", "--end-user", ZOE).stdout.strip()
    with Teamlore(served.url, bound) as zoe:
        assert [memory.end_user_id for memory in zoe.memories().items] == [ZOE] * 3
    assert "Family" in served.run("profile", "plan", "Family", *remote).stdout
    exported = served.run("export", "--team", "doors", "--end-user", ZOE, "-").stdout.splitlines()
    assert [json.loads(line).get("record") for line in exported].count("memory") == 4


def test_a_blank_header_reaches_the_server_as_invalid(served):
    command = ["curl", "-s", f"{served.url}/api/v1/memory", "-H", "Teamlore-End-User;"]
    reply = subprocess.check_output([*command, "-H", f"Authorization: Bearer {served.api('doors').token}"])

    assert json.loads(reply)["error"]["code"] == "INVALID"
