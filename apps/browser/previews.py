"""The form that previews a context, which an agent's page and an end user's share."""

from itertools import islice
from typing import Any

from django.http import QueryDict

from apps.browser.fields import given, list_in
from apps.browser.projects import in_chosen_project
from apps.context.explaining import explain
from apps.context.inputs import ContextRequest
from apps.context.recalling import Context, preview_context
from apps.core.actor import Actor
from apps.core.prefetching import prefetch_together
from apps.insights.checks.conditions import suggested_for
from apps.memories.inputs import MemoryFilter, MemoryReference
from apps.memories.models import Memory, Status
from apps.memories.reading import find_memory
from apps.search.inputs import Search
from apps.search.searching import find_of_any_status

_MEMORIES_EXPLAINED = 5


def request_in(form: QueryDict, **fixed: str) -> ContextRequest:
    fields = given(form, "task", "agent_id", "skill", "token_budget", "curated_only", "compact") | fixed
    recent = [{"role": "user", "content": line} for line in form.get("recent", "").splitlines()]
    return ContextRequest(recent=recent, paths=list_in(form, "paths"), **fields)


def preview_in(form: QueryDict, member: Actor, end_user: str = "", **fixed: str) -> dict[str, Any]:
    """What the template needs, which is nothing until there is a task."""
    if not given(form, "task"):
        return {}
    request = request_in(form, **fixed)
    context = preview_context(in_chosen_project(member.acting_for(end_user), form), request)
    conditions = suggested_for(request.task, context)
    return {"context": context, "conditions": conditions} | why_not_in(form, member, request, context)


def why_not_in(form: QueryDict, member: Actor, request: ContextRequest, context: Context) -> dict[str, Any]:
    """Explains the memories that the form asks about, or else the likeliest that were left out."""
    if wanted := form.get("why", "").strip():
        memories = _memories_meant(member.with_end_users(one=context.reader.end_user or None), wanted)
    else:
        ids = [each.memory_id for each in islice(context.omissions(), _MEMORIES_EXPLAINED)]
        by_id = Memory.objects.in_bulk(ids)
        memories = prefetch_together([by_id[id] for id in ids if id in by_id])
    return {"why": wanted, "explanations": [explain(request, context, memory) for memory in memories]}


def _memories_meant(member: Actor, wanted: str) -> list[Memory]:
    """By an id or a ref, or else by a search among all that the member may see, of any status."""
    if memory := find_memory(member, MemoryReference(id=wanted)):
        return [memory]
    search = Search(query=wanted, filter=MemoryFilter(statuses=Status.values), limit=_MEMORIES_EXPLAINED)
    return [hit.memory for hit in find_of_any_status(member, search).hits]
