"""An agent's page, a tab to a view."""

from datetime import timedelta
from typing import Any

from django.http import HttpResponse
from django.utils import timezone

from apps.browser.addresses import go
from apps.browser.fields import given, list_in
from apps.browser.notices import listed_or, say, undo_by
from apps.browser.pages import Request, action, found, page, show
from apps.browser.paging import paging_in
from apps.browser.previews import preview_in
from apps.browser.questions import etag_for, require_unchanged
from apps.browser.views.end_users import reader_in
from apps.browser.views.runs import revert_preview
from apps.memories.conversations import History, read_history
from apps.memories.inputs import MemoryFilter
from apps.memories.memory_types import MESSAGE
from apps.memories.reading import list_memories
from apps.memories.stats.census import counts_by_agent, tags_in_use
from apps.teams.agents import (
    AgentReference,
    AgentSettings,
    configure_agent,
    find_agent,
    has_narrower_tokens,
    list_agents,
)
from apps.teams.models import Agent


@page
def index(request: Request) -> HttpResponse:
    counts = counts_by_agent(request.actor.reaching_end_users())
    return show(
        request, "agents/index", agents=[(each, counts.get(each.name, 0)) for each in list_agents(request.actor)]
    )


def agent_named(request: Request) -> str:
    return AgentReference(agent_id=request.GET.get("agent", "")).agent_id


def _agent_in(request: Request) -> Agent:
    return found(find_agent(request.actor, AgentReference(agent_id=agent_named(request))), "agent")


def show_tab(request: Request, tab: str, **context: Any) -> HttpResponse:
    agent = _agent_in(request)
    tags = sorted({*tags_in_use(request.actor), *(agent.allowed_tags or [])})
    return show(request, f"agents/{tab}", agent=agent, tab=tab, tags=tags, **context)


@page
def memories(request: Request) -> HttpResponse:
    wanted = MemoryFilter(agent_id=agent_named(request), without_kinds=[MESSAGE], has_key=False)
    return _show_memories(request, "memories", wanted)


@page
def keys(request: Request) -> HttpResponse:
    wanted = MemoryFilter(agent_id=agent_named(request), has_key=True)
    return _show_memories(request, "keys", wanted)


def _show_memories(request: Request, tab: str, wanted: MemoryFilter) -> HttpResponse:
    return show_tab(
        request, tab, page=list_memories(request.actor.reaching_end_users(), wanted, paging_in(request.GET))
    )


@page
def conversations(request: Request) -> HttpResponse:
    task = given(request.GET, "task_id")
    history = History(**task) if task else History(agent_id=agent_named(request), latest_first=True)
    # A task's id names a conversation only together with its end user.
    reader = reader_in(request) if task else request.actor.reaching_end_users()
    return show_tab(request, "conversations", page=read_history(reader, history, paging_in(request.GET)))


@page
def context(request: Request) -> HttpResponse:
    preview = preview_in(request.GET, request.actor, agent_id=agent_named(request))
    return show_tab(request, "context", **preview, has_narrower_tokens=has_narrower_tokens(_agent_in(request)))


@page
def revert(request: Request) -> HttpResponse:
    last_day = {"since": f"{timezone.localtime() - timedelta(days=1):%Y-%m-%dT%H:%M}"}
    span = given(request.GET, "since", "until") if "since" in request.GET else last_day
    return show_tab(request, "revert", **revert_preview(request, {"agent_id": agent_named(request), **span}))


@action
def add(request: Request) -> HttpResponse:
    settings = AgentSettings(agent_id=request.POST.get("agent", ""))
    if find_agent(request.actor, settings):
        say(request, f"{settings.agent_id} was there already, and is unchanged.")
    else:
        say(request, f"Added {configure_agent(request.actor, settings)}.")
    return go("agent", agent=settings.agent_id)


@action
def configure(request: Request) -> HttpResponse:
    settings = AgentSettings(agent_id=request.POST.get("agent", ""), allowed_tags=list_in(request.POST, "tags"))
    before = found(find_agent(request.actor, settings), "agent")
    require_unchanged(request, before.allowed_tags)
    agent = configure_agent(request.actor, settings)
    undo = undo_by(
        request, "configure-agent", agent=agent.name, tags=before.allowed_tags, seen=etag_for(agent.allowed_tags)
    )
    say(request, f"{agent} now sees and writes {listed_or(agent.allowed_tags, 'every tag')}.", undo)
    return go("agent", agent=settings.agent_id)
