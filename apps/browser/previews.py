"""The form that previews a context, which an agent's page and an end user's share."""

from django.http import QueryDict

from apps.browser.fields import given, list_in
from apps.browser.projects import in_chosen_project
from apps.context.inputs import ContextRequest
from apps.context.recalling import Context, preview_context
from apps.core.actor import Actor


def preview_in(form: QueryDict, reader: Actor, **fixed: str) -> Context | None:
    fields = given(form, "task", "agent_id", "skill", "token_budget", "curated_only", "compact") | fixed
    if "task" not in fields:
        return None
    recent = [{"role": "user", "content": line} for line in form.get("recent", "").splitlines()]
    request = ContextRequest(recent=recent, paths=list_in(form, "paths"), **fields)
    return preview_context(in_chosen_project(reader, form), request)
