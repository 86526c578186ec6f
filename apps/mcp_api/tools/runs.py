from typing import Annotated, Any

from apps.core.actor import Actor, Role
from apps.mcp_api.arguments import AgentId, NewTags
from apps.mcp_api.results import compact
from apps.mcp_api.tool import Result, about, given, tool
from apps.runs import reporting
from apps.runs.inputs import RunReport
from apps.runs.models import RunStatus


@tool(Role.AGENT)
def report_run(
    actor: Actor,
    run_id: Annotated[str, about("Any id of your choice. Reporting it again changes nothing.")],
    status: Annotated[str, about("How it ended.", RunStatus.values)],
    title: Annotated[str, about("What it set out to do.")],
    steps: Annotated[
        list[dict[str, Any]] | None, about("Each has an id, and may have output, error and persistentMemory.")
    ] = None,
    input: Annotated[Any, about("What the run was given, as JSON.")] = None,
    skill: str | None = None,
    workflow_id: str | None = None,
    tags: NewTags = None,
    agent_id: AgentId = None,
    persistent_memory_config: Annotated[dict[str, Any] | None, about('Such as {"autoExtract": true}.')] = None,
) -> Result:
    """Call this when a task ends, above all when it failed: the next run is then told what went wrong."""
    report = RunReport(
        run_id=run_id,
        status=status,
        title=title,
        **given(steps=steps, input=input, skill=skill, workflow_id=workflow_id, tags=tags, agent_id=agent_id),
        **given(persistent_memory_config=persistent_memory_config),
    )
    run = reporting.report_run(actor, report)
    return compact(run_id=run.run_id, status=run.status, state=run.state, error=run.error, extraction=run.extraction)
