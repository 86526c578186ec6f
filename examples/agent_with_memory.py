"""An OpenAI agent that is told what the team knows, can use keyed memories, and reports its run."""

from openai import OpenAI
from teamlore import Teamlore, WorkspaceMemoryTool, with_memory

memory = Teamlore()
model = with_memory(OpenAI(), memory, agent_id="support-bot")
tool = WorkspaceMemoryTool(memory, workflow_id="support")
messages = [{"role": "user", "content": "How long do refunds take?"}]

with memory.run("Answer a refund question", agent_id="support-bot") as run:
    while True:
        reply = model.chat.completions.create(model="gpt-4o-mini", messages=messages, tools=[tool.openai])
        message = reply.choices[0].message
        if not message.tool_calls:
            break
        messages.append(message)
        for call in message.tool_calls:
            messages.append({"role": "tool", "tool_call_id": call.id, "content": tool(call.function.arguments)})
    run.step("answer", message.content)

print(message.content)
