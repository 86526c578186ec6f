"""The Memory Browser's pages in the large team, beside a search there."""

import functools
import secrets

import httpx2

from benchmarks.bench import Bench, Calls, Report, in_turns, p50

_PLAIN = "memories review agents documents graph feedback runs stats members tokens upkeep audit"
_TABS = "agent agent-keys agent-conversations agent-semantic agent-revert"


def page_times(bench: Bench) -> Report:
    from apps.browser.addresses import link

    search = bench.team_of(bench.large).search
    addresses = _addresses(_with_example(bench))
    with logged_in(bench, bench.large) as browser:

        def get(address: str, _: object) -> None:
            browser.get(address).raise_for_status()

        calls: Calls = {
            "search": search,
            "memories, searched": lambda question: get(link("memories", q=question), None),
            "agent-context": lambda question: get(link("agent-context", agent="release-agent", task=question), None),
            **{name: functools.partial(get, address) for name, address in addresses.items()},
        }
        times = {name: p50(each) for name, each in in_turns(calls, bench.questions[:50], block=10).items()}
    return {name: f"{each} ms, ratio {each / times['search']:.2f}" for name, each in times.items()}


def _with_example(bench: Bench) -> int:
    """So that no page is empty."""
    from apps.runs.models import Run
    from apps.teams.members import TeamReference, operator_of
    from project.demo.filling import add_example

    operator = operator_of(TeamReference(team=str(bench.large)))
    if not Run.objects.filter(team_id=operator.team_id).exists():
        add_example(operator)
    bench.team_of(bench.large)
    return operator.team_id


def _addresses(team_id: int) -> dict[str, str]:
    from apps.browser.addresses import link
    from apps.documents.models import Document
    from apps.graph.models import Entity
    from apps.memories.models import Memory

    return {
        **{name: link(name) for name in _PLAIN.split()},
        **{tab: link(tab, agent="support-bot") for tab in _TABS.split()},
        "memories, filtered": link("memories", tag="support"),
        "memories, by importance": link("memories", order="importance"),
        "memory": link("memory", Memory.objects.filter(team_id=team_id, tier="canonical").earliest("occurred_at").pk),
        "document": link("document", Document.objects.filter(team_id=team_id).earliest("created_at").pk),
        "graph, searched": link("graph", q="who sells tents?"),
        "entity": link("entity", Entity.objects.get(team_id=team_id, name="Summit Supply").pk),
        "use-case": link("use-case", use_case_id="wholesale-leads"),
        "run": link("run", run_id="deploy-0977"),
    }


def logged_in(bench: Bench, team: int) -> httpx2.Client:
    from apps.teams.members import NewUser, TeamReference, create_user, operator_of

    name, password = secrets.token_hex(4), secrets.token_hex(8)
    create_user(operator_of(TeamReference(team=str(team))), NewUser(username=name, role="admin", password=password))
    with httpx2.Client(base_url=bench.installation.url) as visitor:
        token = visitor.get("/accounts/login/").cookies["csrftoken"]
        visitor.post("/accounts/login/", data={"username": name, "password": password, "csrfmiddlewaretoken": token})
    return httpx2.Client(base_url=bench.installation.url, cookies=visitor.cookies, timeout=60)
