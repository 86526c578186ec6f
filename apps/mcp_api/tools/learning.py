from typing import Annotated, Any

from apps.core.actor import Actor, Role
from apps.learning.conversations import Conversation, learn
from apps.mcp_api.arguments import AgentId, NewTags, RunId
from apps.mcp_api.results import of_memory
from apps.mcp_api.tool import Result, about, given, tool
from apps.memories.models import Fault
from apps.memories.review.flagging import NewFlag, flag_memory


@tool(Role.AGENT)
def memory_flag(
    actor: Actor,
    memory_id: str,
    flag: Annotated[str, about("What is the matter with it.", Fault.values)],
    comment: Annotated[str | None, about("What you found instead.")] = None,
    run_id: RunId = None,
) -> Result:
    """Ask a person to look again at a memory that proved wrong or outdated. If you know what is right, use memory_add
    with supersedes instead."""
    return of_memory(
        actor, flag_memory(actor, NewFlag(id=memory_id, flag=flag, **given(comment=comment, run_id=run_id)))
    )


@tool(Role.AGENT)
def memory_learn(
    actor: Actor,
    messages: Annotated[list[dict[str, Any]], about("In order, each with a role and a content. Send each only once.")],
    thread: Annotated[str | None, about("The conversation's id.")] = None,
    tags: NewTags = None,
    agent_id: AgentId = None,
    run_id: RunId = None,
) -> Result:
    """Hand over a conversation. Its messages can be searched at once, and lasting facts are drawn from them later."""
    origin = given(thread=thread, tags=tags, agent_id=agent_id, run_id=run_id)
    learning = learn(actor, Conversation(messages=messages, **origin))
    return {"id": str(learning.pk), "state": learning.state}
