import asyncio
import inspect

import pytest
from teamlore import AsyncTeamlore, Invalid, NotFound, Teamlore, Unavailable, UnknownKeyword

from tests.support.installation import free_port


def public(kind):
    return {name for name in dir(kind) if not name.startswith("_")}


def test_it_has_all_that_the_sync_client_has():
    awaited = {name for name in public(Teamlore) if inspect.iscoroutinefunction(getattr(AsyncTeamlore, name))}

    assert public(Teamlore) - awaited == {"end_user", "for_end_user", "project", "for_project", "run"}
    assert inspect.signature(AsyncTeamlore.search).parameters == inspect.signature(Teamlore.search).parameters


def test_concurrent_runs_each_sign_their_own_writes(served, token, team, tmp_path):
    (file := tmp_path / "terms.txt").write_text("Payment is due in 30 days.")

    async def work(client, number):
        async with client.run("Count", run_id=f"run-{number}"):
            await client.store_key("count", 1, scope="workspace", merge="increment")
            await client.add(f"Note of run {number}")
            if number == 2:
                raise ValueError("No more")

    async def main():
        async with AsyncTeamlore(served.url, token) as client:
            outcomes = await asyncio.gather(*(work(client, number) for number in range(3)), return_exceptions=True)
            with pytest.raises(NotFound):
                await client.for_end_user("ann").document("missing")
            return outcomes, await client.upload_file(file)

    outcomes, document = asyncio.run(main())

    assert ([type(each) for each in outcomes], document.name) == ([type(None), type(None), ValueError], "terms.txt")
    assert team.recall_key("count", scope="workspace").value == 3
    assert [each.content for each in team.memories(run_id="run-1", contains="Note").items] == ["Note of run 1"]
    assert [team.get_run(f"run-{number}").status for number in (1, 2)] == ["succeeded", "failed"]


def test_a_server_that_is_down_is_unavailable_after_the_retries():
    client = AsyncTeamlore(f"http://127.0.0.1:{free_port()}", "token", retries=1)

    with pytest.raises(Unavailable):
        asyncio.run(client.stats())
    assert asyncio.run(client.guard({}, {})).blocked


@pytest.mark.parametrize(
    ("method", "arguments", "keyword", "hint"),
    [
        ("add", ["Text"], "agent_idd", "agent_id"),
        ("search", ["text"], "tagz", "tags"),
        ("entity_facts", ["Acme"], "asof", "as_of"),
        ("entity_facts", ["Acme"], "depth", None),
        ("recall_key", ["key"], "workflow", "workflow_id"),
        ("upload_file", ["a.txt"], "tag", "tags"),
    ],
)
def test_an_unknown_keyword_is_named_with_its_method(team, method, arguments, keyword, hint):
    with pytest.raises(UnknownKeyword) as raised:
        getattr(team, method)(*arguments, **{keyword: 1})

    assert isinstance(raised.value, Invalid)
    assert str(raised.value) == f"{method}() takes no keyword {keyword!r}." + (
        f" Did you mean {hint!r}?" if hint else ""
    )
